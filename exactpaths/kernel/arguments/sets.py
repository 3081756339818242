"""Boolean combinations of sets, as reduced decision diagrams.

A combination is a function of the questions "is this vertex in A?", one for each set. It is held as
the number of its diagram's root, so two combinations are always equal just when their numbers are.
"""

from collections.abc import Hashable
from math import inf

from exactpaths.budget import Budget

NOTHING, EVERYTHING = 0, 1
# A question, the combination if the answer is no, and the combination if it is yes.
Node = tuple[float, int, int]


class Sets:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._questions: dict[Hashable, int] = {}
        self._nodes: list[Node] = [(inf, NOTHING, NOTHING), (inf, EVERYTHING, EVERYTHING)]
        self._numbers: dict[Node, int] = {}
        self._choices: dict[tuple[int, int, int], int] = {}

    def named(self, label: Hashable) -> int:
        """A set of which nothing is known but its label."""
        question = self._questions.setdefault(label, len(self._questions))
        return self._node(question, NOTHING, EVERYTHING)

    def both(self, A: int, B: int) -> int:
        return self._choice(A, B, NOTHING)

    def either(self, A: int, B: int) -> int:
        return self._choice(A, EVERYTHING, B)

    def without(self, A: int, B: int) -> int:
        return self._choice(B, NOTHING, A)

    def _node(self, question: float, no: int, yes: int) -> int:
        if no == yes:
            return no
        node = question, no, yes
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def _choice(self, test: int, inside: int, outside: int) -> int:
        """What agrees with `inside` within `test`, and with `outside` elsewhere."""
        if test in (NOTHING, EVERYTHING) or inside == outside:
            return inside if test == EVERYTHING else outside
        parts = test, inside, outside
        if parts not in self._choices:
            self.budget.charge(3)
            nodes = [self._nodes[part] for part in parts]
            first = min(nodes)[0]
            answers = [
                (no, yes) if question == first else (part, part)
                for part, (question, no, yes) in zip(parts, nodes, strict=True)
            ]
            no, yes = (self._choice(*answer) for answer in zip(*answers, strict=True))
            self._choices[parts] = self._node(first, no, yes)
        return self._choices[parts]
