"""Descents towards a counterexample: on small graphs, and along families of large ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from random import Random

from exactpaths.engines.goals import Goal
from exactpaths.engines.search.charts import Chart, Cholesky, Symmetric
from exactpaths.engines.search.descent import Descent, Proposal
from exactpaths.engines.search.sampling import Plan, Sampler
from exactpaths.engines.search.symmetric import SHAPES, Family, Member, random_family
from exactpaths.engines.work import without_matrix
from exactpaths.instances.graphs import numbered
from exactpaths.instances.matrices import is_model, support
from exactpaths.instances.shrinking import rounded, rounded_instances
from exactpaths.language import Instance, Undefined
from exactpaths.language.instance import lines_and_arrows
from exactpaths.language.meaning import Assignment
from exactpaths.language.syntax import name

_WORK_OF_A_MEMBER = 250_000
_WORK_OF_A_FIND = 3e6


def minimise(samplers: Sequence[Sampler], work: float, polish: bool, aimed: bool) -> bool:
    """Whether descents, each on its own small layout, find a counterexample.

    Unless `aimed`, they only look for instances that meet the hypotheses.
    """
    trials = samplers[0].trials
    rng, budget, end = trials.rng, trials.budget, trials.budget.spent + work
    for drawn in count():
        turn, sampler = drawn // len(samplers), samplers[drawn % len(samplers)]
        if not sampler.numeric or budget.spent >= end or budget.left <= 0:
            break
        extras = (0, 0, 1, 1, 2, 3, 4) if polish else (1, 2, 3, 3, 3, 3, 4, 4, 5, 6, 8, 10)
        extra = turn if turn < 4 and not polish else rng.choice(extras)
        size = trials.most if trials.found and turn % 2 == 0 else max(2, trials.least) + extra
        graph = sampler.graph(size, rng.choice(("complete", "complete", None)))
        budget.spent += 500
        plan, proposal = sampler.plan(aimed), None
        with budget.at_most(max(work / (2 if polish else 4), 100_000)):
            if layout := sampler.layout(plan, graph):
                graph, assignment = layout.graph, layout.assignment
                if _equations(plan) and not graph.arrows and rng.random() < 0.5:
                    # Zeros that meet the equations are kept through the descent.
                    start = plan.tuner.tuned(sampler.filled(graph, assignment), _equations(plan))
                    graph = numbered(layout.size, support(start.parameters))
                chart = Cholesky(graph, _signs(plan, layout.size, rng), rng)
                proposal = _descent(sampler, plan, chart, assignment, rng).run(polish)
                proposal = _with_edges(proposal, lines_and_arrows(layout.graph)[0])
        if proposal and _refutes(sampler, plan, proposal):
            return True
    return False


def _with_edges(proposal: Proposal, edges: Sequence[tuple[int, int]]) -> Proposal:
    """On a graph with these edges too, at which the matrix is zero."""

    def widened(instance: Instance) -> Instance:
        return replace(instance, edges=tuple(sorted({*edges, *instance.edges})))

    return Proposal(
        [*map(widened, proposal.meeting)], proposal.nearest and widened(proposal.nearest)
    )


def sweep(samplers: Sequence[Sampler], work: float, aimed: bool) -> bool:
    """Whether some family of symmetric graphs holds a counterexample.

    Each family is tried at the largest size that can be afforded, since what fails at one size
    mostly fails at all larger ones.
    """
    trials = samplers[0].trials
    rng, budget, end = trials.rng, trials.budget, trials.budget.spent + work
    affordable = dict.fromkeys(SHAPES, trials.most)
    for drawn in count():
        if budget.spent >= end or budget.left <= 0:
            break
        turn, sampler = drawn // len(samplers), samplers[drawn % len(samplers)]
        shape, plan, finished = SHAPES[turn % len(SHAPES)], sampler.plan(aimed), False
        budget.spent += 1000
        with budget.at_most(_WORK_OF_A_MEMBER):
            found = _draw(sampler, plan, shape, affordable[shape], largest=turn < 2 * len(SHAPES))
            proposal = found and _at_member(sampler, plan, found[1], seed := rng.getrandbits(32))
            finished = True
        if not finished:
            affordable[shape] = max(6, affordable[shape] * 2 // 3)
        elif found and proposal:
            family, member = found
            if proposal.meeting and aimed:
                smallest = _smallest(sampler, plan, family, len(member.colours), seed)
                if smallest and _refutes(sampler, plan, smallest, is_symmetric=True):
                    return True
            if _refutes(sampler, plan, proposal, is_symmetric=True):
                return True
    return False


def _draw(
    sampler: Sampler, plan: Plan, shape: str, most: int, largest: bool
) -> tuple[Family, Member] | None:
    """A family, and a large member of it that meets the goals in which no matrix occurs."""
    rng = sampler.rng
    for attempt in range(16):
        family = random_family(plan.layouts.venn, shape, rng)
        size = (
            most - rng.randrange(2) if largest and attempt < 8 else rng.randint(min(5, most), most)
        )
        if size >= family.least and (member := _member(sampler, plan, family, size)):
            return family, member
    return None


def _member(sampler: Sampler, plan: Plan, family: Family, size: int) -> Member | None:
    sampler.budget.charge(100 + size**2 * (3 if family.joined else 0.5))
    if (member := family.member(size)) is None:
        return None
    plain = without_matrix(sampler.budget, member.graph)
    try:
        met = all(plain.value(g.term, member.assignment) == g.truth for g in plan.layouts.all_goals)
    except Undefined:
        return None
    return member if met else None


def _at_member(sampler: Sampler, plan: Plan, member: Member, seed: int) -> Proposal:
    rng = Random(seed)
    signs = _signs(plan, max(member.colours) + 1, rng)
    signs = signs and [signs[colour] for colour in member.colours]
    chart = Symmetric(member.graph, member.colours, member.edge_colours, signs, rng)
    chart.kinds = member.kinds
    return _descent(sampler, plan, chart, member.assignment, rng).run()


def _smallest(
    sampler: Sampler, plan: Plan, family: Family, size: int, seed: int
) -> Proposal | None:
    """By bisection, and two at a time at first, since it may matter whether a size is odd."""
    best, lowest = None, family.least

    def meets(smaller: int) -> bool:
        nonlocal best
        with sampler.budget.at_most(_WORK_OF_A_MEMBER):
            if member := _member(sampler, plan, family, smaller):
                proposal = _at_member(sampler, plan, member, seed)
                best = proposal if proposal.meeting else best
                return bool(proposal.meeting)
        return False

    while size - 2 >= lowest:
        middle = size - 2 * max(1, (size - lowest + 2) // 4)
        size, lowest = (middle, lowest) if meets(middle) else (size, middle + 2)
    if size > family.least:
        meets(size - 1)
    return best


def _is_signing(goal: Goal) -> bool:
    return goal.truth and goal.term.op in ("mtp2", "signed_mtp2") and goal.term.args == (name("K"),)


def _signs(plan: Plan, count: int, rng: Random) -> list[int] | None:
    """Signs of the vertices that meet a goal of MTP2, so that no descent need look after it."""
    words = {goal.term.op for goal in plan.given + plan.aimed if _is_signing(goal)}
    if not words or plan.layouts.on != "undirected":
        return None
    return [1 if "mtp2" in words else rng.choice((1, -1)) for _ in range(count)]


def _equations(plan: Plan) -> list[Goal]:
    return [goal for goal in plan.given + plan.aimed if goal.is_equation]


def _descent(
    sampler: Sampler, plan: Plan, chart: Chart, assignment: Assignment, rng: Random
) -> Descent:
    given, aimed = (
        [goal for goal in goals if not (chart.signs and _is_signing(goal))]
        for goals in (plan.given, plan.aimed)
    )
    return Descent(chart, assignment, given, aimed, rng, sampler.budget)


def _refutes(sampler: Sampler, plan: Plan, proposal: Proposal, is_symmetric: bool = False) -> bool:
    """Evaluate exactly, ever more finely rounded and with the equations solved anew."""
    before = len(sampler.trials.met)
    is_large = any(each.size > 8 for each in proposal.meeting)
    with sampler.budget.at_most(_WORK_OF_A_FIND if is_large else _WORK_OF_A_MEMBER):
        for candidate in _candidates(sampler, proposal):
            if sampler.side.refutes(plan.tuner.tuned(candidate, _equations(plan)), is_symmetric):
                return True
            if len(sampler.trials.met) > before and not plan.is_aimed:
                break
    return False


def _candidates(sampler: Sampler, proposal: Proposal) -> Iterator[Instance]:
    seen = set()
    steps = map(rounded_instances, proposal.meeting)
    nearest = [] if proposal.meeting or not proposal.nearest else [rounded(proposal.nearest, 9)]
    for candidate in chain(chain.from_iterable(zip(*steps, strict=True)), nearest):
        sampler.budget.charge(30 + 4 * candidate.size**2)
        if candidate.parameters not in seen and is_model(candidate):
            seen.add(candidate.parameters)
            yield candidate
