"""Sources of answers to "is u independent of v given S?". Variables are positions in `names`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations, product
from math import comb
from typing import NamedTuple

import numpy as np

from exactpaths.errors import Error, Limit, quoted
from exactpaths.graphs import Graph, Name
from exactpaths.progress import track
from exactpaths.weights.origin import Scope

Pair = tuple[int, int]
Blankets = Mapping[int, Set[int]]

OF_A_MODEL = "The guarantees hold only if the model's graph is the true one."
QUESTIONS = Limit(
    "number of independence questions that this recovery may need",
    500_000,
    "they double with each variable in a Markov blanket, so use fewer variables",
)


class Margin(NamedTuple):
    """What a source says about some observed variables, by their positions.

    Examples
    --------
    >>> list(ep.recovery.Separations("a -> c <- b").margin([0, 1, 2]).separable)
    [(0, 2)]
    """

    blankets: Blankets
    """For each variable, those that it depends on given all the rest."""
    separable: Collection[Pair]
    """The pairs that have a separator, among those that are dependent given all the rest."""
    connects: Callable[[int, int, int], bool]
    """For such a pair and a third variable, whether that is in no separator of the pair."""


class Source(ABC):
    """What `recover` asks its questions of. The answers must be the separations of a chain graph.

    A source of your own needs only `independent`. All methods take positions, not names.

    Parameters
    ----------
    variables
        A graph whose vertices are the variables.

    Examples
    --------
    >>> class Unrelated(ep.recovery.Source):
    ...     def independent(self, u, v, given):
    ...         return True
    >>> ep.recover(Unrelated(ep.Graph(vertices=["a", "b"]))).edges
    []
    """

    caveat = ""
    """What a recovery from this source rests on."""
    scope = Scope(None, (), None, implied=False)
    """What a model that gives the answers was given or set."""

    def __init__(self, variables: Graph) -> None:
        self.variables = variables

    @abstractmethod
    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        """Whether two variables are independent given some others.

        Parameters
        ----------
        u, v
            The positions of the two.
        given
            The positions of the others.

        Examples
        --------
        >>> ep.recovery.Separations("a -> b -> c").independent(0, 2, {1})
        True
        """

    def blankets(self, among: Sequence[int]) -> Blankets:
        """For each of some variables, those among them that it depends on given all the rest.

        Parameters
        ----------
        among
            The positions of the variables.

        Examples
        --------
        >>> ep.recovery.Separations("a -> b -> c").blankets([0, 2])
        {0: {2}, 2: {0}}
        """
        QUESTIONS.check(comb(len(among), 2))
        blankets: dict[int, set[int]] = {v: set() for v in among}
        for u, v in combinations(among, 2):
            if not self.independent(u, v, blankets.keys() - {u, v}):
                blankets[u].add(v)
                blankets[v].add(u)
        return blankets

    def blanket(self, part: Sequence[int]) -> Iterable[int]:
        """The variables that some of a set depend on given all the rest: its Markov blanket.

        Parameters
        ----------
        part
            The positions of the set.

        Examples
        --------
        >>> list(ep.recovery.Separations("a -> b -> c").blanket([0]))
        [1]
        """
        blankets = self.blankets(range(len(self.variables.vertices)))
        return {w for v in part for w in blankets[v]}

    def margin(self, observed: Sequence[int]) -> Margin:
        """The independences that hold among the observed variables.

        Parameters
        ----------
        observed
            Their positions.

        Examples
        --------
        >>> ep.recovery.Separations("a <- h -> b").margin([0, 2]).blankets
        {0: {2}, 2: {0}}
        """
        blankets = self.blankets(observed)
        found = self._separators(blankets)

        def connects(u: int, v: int, w: int) -> bool:
            return w not in found[u, v] and not self.independent(u, v, {w, *found[u, v]})

        return Margin(blankets, found, connects)

    def _separators(self, blankets: Blankets) -> dict[Pair, Set[int]]:
        """If a pair has a separator, it has one within the blanket of either end."""
        pools = {
            (u, v): sorted(min(blankets[u], blankets[v], key=len) - {u, v})
            for u, v in linked_pairs(blankets)
        }
        found: dict[Pair, Set[int]] = {}

        def search(sizes: range) -> None:
            left = {pair: pool for pair, pool in pools.items() if pair not in found}
            self._check_cost(sum(comb(len(pool), k) for pool in left.values() for k in sizes))
            for pair, pool in track(left.items(), "Looking for separators"):
                for size in sizes:
                    if (S := self._first_separator(pair, combinations(pool, size))) is not None:
                        found[pair] = S
                        break

        # The pairs that small sets separate are left out of the estimate for the large ones.
        search(range(2))
        search(range(2, min(max(map(len, pools.values()), default=0), 64) + 1))
        return found

    def _check_cost(self, questions: int) -> None:
        QUESTIONS.check(questions)

    def _first_separator(self, pair: Pair, sets: Iterator[Sequence[int]]) -> Set[int] | None:
        """Among sets of one size."""
        return next((S for S in map(set, sets) if self.independent(*pair, S)), None)

    def check_partition(self, A: Sequence[int], B: Sequence[int], C: Sequence[int]) -> None:
        """Refuse a split of the variables unless A is independent of B given C.

        Parameters
        ----------
        A, B, C
            The positions of the variables of interest, the hidden ones and the others.

        Examples
        --------
        >>> ep.recovery.Separations("a -> b -> c").check_partition([0], [2], [1])
        """
        QUESTIONS.check(len(A) * len(B))
        for a, b in product(A, B):
            if not self.independent(a, b, set(C)):
                one, other = map(quoted, self.variables.names((a, b)))
                raise Error(
                    f"{one} depends on the hidden {other} given the other observed variables; "
                    f"observe {other}, or leave {one} out of the variables of interest."
                )


def linked_pairs(blankets: Blankets) -> list[Pair]:
    return [(u, v) for u, blanket in blankets.items() for v in sorted(blanket) if u < v]


class Answers(Source):
    """A source that asks your own test of independence.

    Parameters
    ----------
    names
        The variables.
    independent
        A function of two names and a tuple of names to condition on. It returns True or False.

    Examples
    --------
    >>> chain = ep.read_graph("a -- b -- c")
    >>> source = ep.recovery.Answers(chain.vertices, lambda x, y, S: chain.separated([x], [y], S))
    >>> [str(edge) for edge in ep.recover(source).edges]
    ['a -- b', 'b -- c']
    """

    caveat = "The guarantees hold if every answer was right."

    def __init__(
        self, names: Iterable[Name], independent: Callable[[Name, Name, tuple[Name, ...]], object]
    ) -> None:
        if not callable(independent):
            raise Error("Give a function independent(x, y, given) that returns True or False.")
        super().__init__(Graph(vertices=names))
        self._independent = independent

    def independent(self, u: int, v: int, given: Set[int]) -> bool:
        x, y = self.variables.names((u, v))
        answer = self._independent(x, y, self.variables.names(sorted(given)))
        # A p-value would otherwise pass for "independent".
        if not isinstance(answer, bool | np.bool_):
            raise Error(f"The test returned {quoted(answer)}; it must return True or False.")
        return bool(answer)
