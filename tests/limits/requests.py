"""For each limit, a request of any size, with a size that is small and one that is too large.

The large size is None where a limit refuses nothing, or no request is known to reach it.
"""

import hashlib
import inspect
import io
import json
import zipfile
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import sympy
from openpyxl import Workbook

import exactpaths as ep
from exactpaths import Exact, Model, derive, kernel, oracle, plots, report, strategies
from exactpaths.errors import Limit
from exactpaths.files.variables import read_groups
from exactpaths.instances.chain_graphs import chain_graphs
from exactpaths.instances.graphs import every_graph
from exactpaths.language import parse
from exactpaths.oracle.command import Command
from exactpaths.weights.decomposition import stream
from tests.kernel.test_arguments import argued, lemma
from tests.kernel.test_kernel_limits import calculating, diagonal, shown, split
from tests.kernel.test_rejections import tree, witness
from tests.public import modules


@cache
def limits():
    """The part of the package and the limit, by the words of its row in docs/limits.md."""
    found = {}
    for module in modules():
        for name, limit in vars(module).items():
            if isinstance(limit, Limit) and f"\n{name} = Limit(" in inspect.getsource(module):
                what = limit.what.rstrip(",").removeprefix("number of ")
                assert what not in found
                found[what] = module.__name__.split(".")[1], limit
    return found


def file(text, name="table.csv"):
    Path(name).write_text(text)
    return name


def padded(text, size):
    with open(file(text), "a") as table:
        table.truncate(max(size, len(text)))
    return "table.csv"


def workbook(rows):
    Workbook().save(empty := io.BytesIO())
    cells = b"<row>" + b"<c><v>1</v></c>" * 10 + b"</row>"
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile("book.xlsx", "w") as book:
        for name in parts.namelist():
            part = parts.read(name)
            book.writestr(name, part.replace(b"</sheetData>", cells * rows + b"</sheetData>"))
    return "book.xlsx"


def workbook_with_remark(row):
    book = Workbook()
    for cells in [["x", "y"], [1, 2], [3, 5]]:
        book.active.append(cells)
    book.create_sheet().cell(row, 100, "checked")
    book.save("book.xlsx")
    return "book.xlsx"


def edges(count, sign=" "):
    return "".join(f"v{i}{sign}v{i + 1}\n" for i in range(count))


def data(columns, rows=None):
    return np.random.default_rng(0).normal(size=(rows or 2 * columns + 10, columns))


def collinear(columns):
    return data(columns) * 1e-7 + data(1, 2 * columns + 10)


def long_entries(size):
    tiny = Fraction(1, 10 ** (20 * size))
    return Model.from_precision(
        [[1 if u == v else tiny * (abs(u - v) < 3) for v in range(size)] for u in range(size)]
    )


def dense(size):
    X = data(size)
    return X.T @ X


def network(graph, scale=0.9):
    """Equal partial correlations on a graph."""
    graph = ep.read_graph(graph)
    A = nx.to_scipy_sparse_array(nx.Graph(graph.lines), graph.vertices, float)
    return Model.from_partial_correlations(A * scale / A.sum(axis=0).max())


def dag(size):
    arcs = list(combinations(range(size), 2))
    return ep.BayesianNetwork(ep.Graph(arrows=arcs), dict.fromkeys(arcs, 1))


def collider(parents):
    return ep.Graph(arrows=[(v, 0) for v in range(1, parents + 1)])


def ladder(size):
    """A long chain component, each of whose vertices has a parent of its own."""
    return ep.Graph([(v, v + 1) for v in range(size)], [(-v - 1, v) for v in range(size + 1)])


def nested(pattern, depth, letters):
    return pattern.format(nested(pattern, depth - 1, letters), letters[depth - 1]) if depth else "1"


def certified_optimum(size):
    """Among exchangeable variables many networks tie. Past the limit, a notice says so."""
    rows = data(size, 30).cumsum(axis=1).round(1)
    table = np.vstack([np.roll(rows, k, axis=1) for k in range(size)])
    if not ep.learn(table, search="optimal", max_parents=size // 2).certified:
        raise past("nearly optimal choices that are compared exactly")


def format_1(sets):
    statement = f"size({' | '.join('ABCDEFHIJLMNOQ'[:sets])} | {{x}}) > 0"
    digest = hashlib.sha256(json.dumps([statement, None]).encode()).hexdigest()[:16]
    head = {"format": "exactpaths-certificate/1", "statement": statement, "where": None}
    # The cases are counted before the proof is found to have none.
    with suppress(kernel.Rejected):
        kernel.check(head | {"digest": digest, "proof": {}})


def told_proof(size):
    """Past the limit the verdict stands, and the proof is not told."""
    if "too long to be told" in str(ep.prove(f"cov(x, y)**2 <= {size} * var(x) * var(y)")):
        raise past("work of telling an argument")


def past(what):
    return ep.TooLarge(f"The {what} is over the limit of {limits()[what][1].most:,}.")


def evaluate(size, statement):
    K = [[str(1 + (u == v)) for v in range(size)] for u in range(size)]
    pairs = [list(pair) for pair in combinations(range(size), 2)]
    point = {"vertices": list(range(size)), "edges": pairs, "precision": K, "delta": ["1"] * size}
    return kernel.check(witness(statement, **point, assignment={"x": 0, "y": 1}))


def roots(count):
    return [sympy.prime(k + 1) for k in range(count)]


def doubling(count):
    lets = ["a0 = det(K)", *(f"a{k + 1} = a{k} + a{k}" for k in range(count))]
    return parse(f"a{count} > 0", let=lets)


def claims(text):
    return ep.verify(file(f"[a]\nstatement = '1 > 0'\nnote = '{text}'", "claims.toml"), jobs=1)


def check(size, statement):
    return kernel.check(diagonal(size, statement=statement))


def exact_edges(size):
    with ep.tables.exact_json():
        return Model.from_data(data(size)).edges().to_json()


def all_entries(size):
    return derive(f"path:{size}", "sum(Sigma[u, v] for u in V for v in V)", minors=True)


def whole_numbers(size):
    halves = np.random.default_rng(0).integers(-3, 4, (size, size))
    return Model.from_precision(halves + halves.T + 9 * size * np.eye(size, dtype=int))


def hidden_chain(size):
    """Every tenth vertex of a hidden chain has an observed child."""
    chain = range(-10 * size, 0)
    arrows = [*pairwise(chain), *zip(chain[::10], range(size), strict=True)]
    return ep.recover(ep.Graph(arrows=arrows), hidden=chain)


def complete(size):
    return network(f"complete:{size}")


def answers(size):
    cases = oracle.vectors("weight", max_size=3).to_json()["cases"]
    text = json.dumps([{"id": case["id"], "value": case["expected"]} for case in cases])
    return oracle.check(oracle.Answers(padded(text, size)), "weight", max_size=3)


REQUESTS = {
    # bayes
    "sum of the squares of the nodes' numbers of parents": (dag, 4, 200),
    "variables in an optimal search": (lambda n: ep.learn(data(n), search="optimal"), 3, 23),
    "nearly singular sets of columns in an optimal search": (
        lambda n: ep.learn(collinear(n), search="optimal"),
        4,
        18,
    ),
    "nearly optimal choices that are compared exactly": (certified_optimum, 3, None),
    "variables in a hill climb or tabu search": (lambda n: ep.learn(data(n)), 3, 1_001),
    "length of the tabu list": (lambda n: ep.learn(data(3), search="tabu", tabu_length=n), 7, 501),
    "samples times the cube of the variables": (lambda n: ep.learn(data(n), n), 3, 400),
    "samples times the subsets of the variables": (
        lambda n: ep.learn(data(n), 4 * n, search="optimal"),
        3,
        22,
    ),
    "values in a sample": (lambda n: dag(4).sample(n), 10, 10**8),
    "treks": (lambda n: dag(n).treks(n - 2, n - 1), 3, 15),
    "steps in counting treks": (lambda n: dag(n).treks(n - 2, n - 1), 3, 150),
    # campaigns
    "characters in a claim file": (lambda n: claims("x" * n), 3, 10**7),
    "dotted parts in a key of a claim file": (lambda n: claims("a." * n + "a"), 3, 30_000),
    "vertices in a graph of a campaign": (
        lambda n: ep.verify("edge-flow", graphs=f"tree:{n}", instances=1, jobs=1),
        4,
        41,
    ),
    "characters in a certificate": (
        lambda n: ep.recheck(file(json.dumps(diagonal(1, "1", "det(K) < 0")) + " " * n)),
        3,
        10**8,
    ),
    # engines
    "work of telling an argument": (told_proof, 1, None),
    "vertices up to which DAGs and chain graphs are exhausted": (
        lambda n: ep.prove("x != y", on="dag", max_vertices=n),
        3,
        7,
    ),
    "jobs": (lambda n: ep.prove("size(V) > 1", jobs=n), 2, 257),
    "set variables in a statement": (
        lambda n: ep.prove(f"{' | '.join('ABCDEFHJLMNOQ'[:n])} <= A", time=20),
        2,
        13,
    ),
    # estimation
    "resamples or permutations times the numbers kept for each": (
        lambda n: ep.fit(data(n)).bootstrap(n**2 * 9),
        3,
        60,
    ),
    "edges and variables in a stepwise search": (
        lambda n: ep.fit(
            data(n, 50 * n) @ np.linalg.inv(np.eye(n) + np.sign(data(n, n)) / n**0.5 / 2)
        ),
        3,
        200,
    ),
    # exact
    "bits in a power": (lambda n: Exact(2) ** n, 100, 10**12),
    "digits in a number": (lambda n: Exact("9" * n), 5, 10**7),
    "size of a number's decimal exponent": (lambda n: Exact(f"1e-{n}"), 7, 10**9 - 1),
    "unlike square roots in a number": (lambda n: sum(Exact(p).sqrt() for p in roots(n)), 3, 600),
    # files
    "edges in DOT or dagitty text": (
        lambda n: ep.read_graph(file(f"dag {{ {edges(n, '->')} }}")),
        3,
        200_000,
    ),
    "characters in DOT or dagitty text": (
        lambda n: ep.read_graph(file(f"dag {{ {'a ' * n} }}")),
        3,
        10**7,
    ),
    "length of a line of graph6": (
        lambda n: ep.read_graph(file("A_" + " " * n, "graph.g6")),
        1,
        10**7,
    ),
    "rows in a list of edges": (lambda n: ep.read_graph(file(edges(n))), 3, 10**6),
    "rows in a table of matrices": (
        lambda n: ep.read_graph(file(("0," * 3 + "0\n") * n)),
        4,
        2_000_000,
    ),
    "lines in a file of groups, labels or places": (
        lambda n: read_groups(file("a,b\n" * n)),
        2,
        10**6,
    ),
    "bytes in a file": (lambda n: ep.read_graph(padded("a b\n", n)), 3, 10**9),
    "cells in a table": (lambda n: ep.read_data(file(("1 " * n + "\n") * n)), 2, 5_000),
    "places up to the last row and column of a workbook's sheets": (
        lambda n: ep.read_data(workbook_with_remark(n)),
        5,
        10**6,
    ),
    "cells in a workbook": (lambda n: ep.read_data(workbook(n)), 2, 10**6),
    # formulas
    "paths in one loop of a formula": (
        lambda n: derive(f"complete:{n}", "sum(1 for pi in paths(0, 1))"),
        4,
        12,
    ),
    "passes through loops in a formula": (
        lambda n: derive(f"path:{n}", "sum(1 for u in V for v in V)"),
        3,
        300,
    ),
    "vertices at which entries so large can be checked": (
        lambda n: derive("band:n:2", "det(K)").subs({"n": n, "r": "-0.3"}),
        6,
        6_000,
    ),
    "curves in the picture of a formula": (
        lambda n: plots.formula(derive("path:n", "det(K)"), {"n": range(3, 3 + n)}),
        2,
        13,
    ),
    "size in the picture of a formula": (
        lambda n: plots.formula(derive("path:n", "det(K)"), {"n": n}),
        4,
        201,
    ),
    "terms in a formula in n": (
        lambda n: derive("star:n", f"(1 + n + k + K[0, 1])**{n} + K[0, k]"),
        1,
        40,
    ),
    "width of a band or a grid in a formula in n": (
        lambda n: derive(f"grid:{n}xn", "det(K)"),
        2,
        5,
    ),
    "width of a band or a grid with classes, in a formula in n": (
        lambda n: derive(f"grid:{n}xn", "det(K)", "classes"),
        2,
        4,
    ),
    "determinants that fix one minor for every n": (
        lambda n: derive(f"grid:{n}xn", "Sigma[j, k]"),
        2,
        4,
    ),
    "largest number in a vertex of a formula in n": (
        lambda n: derive("path:n", f"K[0, n - {n}]"),
        9,
        51,
    ),
    "letters for sizes and positions in a formula in n": (
        lambda n: derive("path:n", " + ".join(f"K[0, {k}]" for k in "kjil"[:n])),
        1,
        4,
    ),
    "estimated number of digits in the value of a formula in n": (
        lambda n: derive("path:n", "det(K)").subs({"n": n, "r": "1/3"}),
        9,
        10**9,
    ),
    "size at which a formula in n is expanded in r": (
        lambda n: derive("band:n:2", "det(K)").subs("n", n),
        9,
        501,
    ),
    "estimated number of terms in a table of paths": (
        lambda n: derive(f"complete:{n}", "Sigma[0, 1]").by_paths(),
        3,
        8,
    ),
    "named minors": (all_entries, 3, 220),
    "minors that a formula expands in named ones": (all_entries, 3, 105),
    "order of a series": (
        lambda n: derive("path:3", "Sigma[0, 1]", entries="equal").series(n),
        3,
        201,
    ),
    "terms in a series": (
        lambda n: derive("cycle:6", "Sigma[0, 1]", entries="partial").series(n),
        3,
        24,
    ),
    "products of terms for a series": (
        lambda n: derive("complete:5", "corr(Sigma)[0, 1]", entries="partial").series(n),
        2,
        30,
    ),
    # graphs
    "steps in a search for complexes": (lambda n: ladder(n).complexes(), 3, 5_000),
    "edges in a typed graph": (
        lambda n: ep.read_graph(
            " -> ".join(f"{{{' '.join(f'{x}{k}' for k in range(n))}}}" for x in "ab")
        ),
        2,
        1_001,
    ),
    "vertices and edges in a named graph": (lambda n: ep.read_graph(f"complete:{n}"), 4, 10**5),
    "pairs of parents that a moral graph joins": (lambda n: collider(n).moral_graph(), 3, 2_100),
    # inputs
    "entries that are not zero": (lambda n: Model.from_precision(np.eye(n) + 1), 3, 2_100),
    "estimated number of digits in the inverse of a covariance matrix": (
        lambda n: Model.from_covariance(dense(n), graph=f"complete:{n}"),
        3,
        400,
    ),
    "variables in a graph that is not decomposable": (
        lambda n: Model.from_covariance(np.eye(n) + np.eye(n)[::-1] / 2, graph=f"cycle:{n}"),
        4,
        2_001,
    ),
    "bits that a column's values need over their common denominator": (
        lambda n: Model.from_data(
            {"x": [f"1/{k + 1}" for k in range(n)], "y": [k % 3 for k in range(n)]}
        ),
        5,
        50_000,
    ),
    "columns in a data table": (lambda n: Model.from_data(data(n, 10)), 3, 3_001),
    "resamples": (lambda n: ep.learn(data(3), n), 5, 100_001),
    "vertices of a symbolic model": (lambda n: Model.symbolic(f"path:{n}"), 3, 1_001),
    "edges of a symbolic model": (lambda n: Model.symbolic(f"complete:{n}"), 3, 150),
    # instances
    "vertices up to which chain graphs are enumerated": (lambda n: list(chain_graphs(n)), 3, 7),
    "vertices up to which every graph is listed": (lambda n: every_graph.__wrapped__(n), 3, 8),
    # kernel
    "degree of a polynomial in a proof": (
        lambda n: kernel.check(calculating([[1, [0, n]]])),
        4,
        10**9,
    ),
    "depth of nesting in an argument": (
        lambda n: kernel.check(argued("V != {}", *shown(n))),
        4,
        101,
    ),
    "unknowns in a calculation": (lambda n: kernel.check(calculating([[1, [n, 1]]])), 50, 10**9),
    "lemmas in a certificate": (
        lambda n: kernel.check(
            argued("V != {}", lemmas=[lemma(f"a{k}", "V != {}") for k in range(n)])
        ),
        3,
        201,
    ),
    "work of checking a certificate": (
        lambda n: kernel.check(argued("V != {}", *[{"show": "V != {}"}] * n)),
        2,
        200_000,
    ),
    "work of checking a certificate of format 1": (format_1, 1, 14),
    "vertices in a counterexample": (lambda n: check(n, "det(K) < 0"), 3, 65),
    "bits in a counterexample's matrix": (lambda n: kernel.check(diagonal(n, "1e5000")), 1, 20),
    "sum of the squared kilobits of the values in a counterexample": (
        lambda n: check(n, "prod(1e5000 for u in V for v in V) < 0"),
        2,
        30,
    ),
    "terms in the loops of a counterexample": (
        lambda n: check(n, "any(u != u for u in V for v in V for w in V for t in V)"),
        2,
        64,
    ),
    "terms that a proof reduces": (
        lambda n: kernel.check(
            tree("evaluate", f"prod(IF({' | '.join('ABCD'[:n])}) for u in V for v in V) > 0")
        ),
        1,
        None,
    ),
    "depth of a proof's tree of cases": (
        lambda n: kernel.check(tree(split(n), "det(K) > 0")),
        5,
        65,
    ),
    "Venn regions, summed over the places where the named vertices may lie": (
        lambda n: kernel.check(
            tree("evaluate", f"size({' | '.join('ABCDEFH'[:n])} | {{x, y}}) > 0")
        ),
        1,
        7,
    ),
    # language
    "definitions in a statement": (
        lambda n: parse("1 > 0", let=[f"a{k} = 1" for k in range(n)]),
        2,
        101,
    ),
    "paths or treks in one loop": (
        lambda n: evaluate(n, "sum(1 for pi in paths(x, y)) < 0"),
        4,
        12,
    ),
    "subsets in one loop": (lambda n: check(n, "any(S != S for S in subsets(V))"), 3, 17),
    "depth of nesting in a statement": (
        lambda n: parse("abs(" * n + "1" + ")" * n + " > 0"),
        3,
        61,
    ),
    "terms in a statement with its definitions written out": (doubling, 2, 20),
    "loops inside one another": (
        lambda n: parse(nested("sum({} for {} in V)", n, "uvwst") + " > 0"),
        2,
        5,
    ),
    "loops over subsets inside one another": (
        lambda n: parse(nested("sum({} for {} in subsets(V))", n, "STUW") + " > 0"),
        2,
        4,
    ),
    "size of an exponent, multiplied over nested powers": (
        lambda n: parse(f"(det(K)**{n})**{n} > 0"),
        3,
        32,
    ),
    "characters in a statement": (lambda n: parse("1 >" + " " * n + "0"), 3, 10**7),
    # matrices
    "digits in an exact determinant": (
        lambda n: long_entries(n).covariance(0, 1).as_integer_ratio(),
        35,
        200,
    ),
    "variables": (lambda n: ep.read_model(file(edges(n).replace("\n", " 0.1\n"))), 3, 400_000),
    "digits in the exact inverse": (
        lambda n: Model.from_precision(dense(n)).K.inverse_block(range(n)),
        3,
        450,
    ),
    "residues that exact elimination stores": (
        lambda n: network(f"grid:{n}x{n}").covariance(0, 1).as_integer_ratio(),
        6,
        70,
    ),
    "operations in exact elimination": (
        lambda n: whole_numbers(n).covariance(0, 1).as_integer_ratio(),
        60,
        1_000,
    ),
    "terms in a SymPy expression": (lambda n: derive(f"complete:{n}", "det(K)").expression, 3, 10),
    # oracle
    "variables in an oracle case": (
        lambda n: oracle.vectors("weight", families=["sparse"], sizes=[n]),
        5,
        501,
    ),
    "seconds that a program may take for one answer": (
        lambda n: Command(["true"], timeout=n),
        5,
        10**6,
    ),
    "bytes in a file of answers": (answers, 3, 10**9),
    "matrix entries in the oracle's cases": (
        lambda n: oracle.vectors("weight", families=["sparse"], sizes=range(4, n)),
        6,
        500,
    ),
    "variables in an oracle case of betweenness": (
        lambda n: oracle.vectors("betweenness", families=["sparse"], sizes=[n]),
        5,
        151,
    ),
    "paths times variables in an oracle case": (
        lambda n: oracle.expected("decomposition", np.eye(n) + 1, 0, 1),
        4,
        14,
    ),
    # paths
    "estimated number of paths held in memory": (
        lambda n: complete(n).decompose(0, 1, top=None),
        5,
        13,
    ),
    "estimated number of bytes in the list of paths": (
        lambda n: Model.from_precision(dense(n)).decompose(0, 1, max_edges=4, top=None).to_json(),
        5,
        125,
    ),
    "estimated number of seconds that the exact weights take": (
        lambda n: network(f"band:{2 * n}:2").decompose(0, 2 * n - 1, max_edges=n + 2, top=None),
        4,
        40,
    ),
    "estimated number of paths of a symbolic model": (
        lambda n: Model.symbolic(f"complete:{n}", entries="equal").decompose(0, 1),
        4,
        10,
    ),
    "estimated number of paths in a stream": (
        lambda n: stream(complete(n), 0, 1, "correlation"),
        5,
        15,
    ),
    "search steps that fail to tell the strongest paths from the rest": (
        lambda n: network(f"grid:{n}x{n}", 0.01).decompose(0, n * n - 1, top=max(1, n * n - 15)),
        4,
        14,
    ),
    "least number of seconds that sampling the paths would take": (
        lambda n: network(f"band:{n}:3").betweenness(estimate=True),
        6,
        4_000,
    ),
    "vertices in a block of a symbolic model": (
        lambda n: Model.from_partial_correlations(
            sympy.Symbol("r", positive=True) * (sympy.ones(n) - sympy.eye(n))
        ).betweenness(),
        3,
        8,
    ),
    # plots
    "edges in a picture": (lambda n: plots.recovered(ep.recover(f"complete:{n}")), 3, 201),
    "vertices in a picture": (lambda n: plots.network(network(f"path:{n}")), 3, 1_501),
    # polynomials
    "estimated number of terms in a minor": (lambda n: derive(f"complete:{n}", "det(K)"), 4, 12),
    "estimated number of symbols in the terms of a minor": (
        lambda n: derive(f"path:{n}", "det(K)"),
        4,
        32,
    ),
    "terms in a polynomial that has to be split": (
        lambda n: str(derive(f"complete:{n}", "1 / ((det(K) + 1) * (det(K) - 1) - 3)")),
        3,
        7,
    ),
    "symbols in a model": (lambda n: Model.symbolic(f"complete:{n}"), 3, 70),
    "estimated size of a polynomial, in megabytes": (
        lambda n: derive("complete:4", f"(det(K) + 1)**{n} + 1"),
        8,
        100,
    ),
    "estimated number of operations on terms for one polynomial": (
        lambda n: derive(f"complete:{n}", "(det(K) + 1) * (det(K) + 2) + 1"),
        6,
        9,
    ),
    "unlike square roots in a formula": (
        lambda n: derive(f"path:{n}", "sum(sqrt(K[0, 0] + distance(0, v)) for v in V)"),
        2,
        201,
    ),
    "exponent of a sum of square roots": (
        lambda n: derive("path:2", f"(1 + corr(K)[0, 1])**{n}"),
        3,
        13,
    ),
    # recovery
    "variables in a recovery by exact minors": (lambda n: ep.recover(network(f"path:{n}")), 4, 201),
    "Fisher's z tests that this recovery may need": (
        lambda n: ep.recover(ep.recovery.FisherZ(np.eye(n) + 1, samples=10**9)),
        5,
        40,
    ),
    "vertices and parents of a component that has parents": (
        lambda n: ep.recovery.chain_model(ladder(n)),
        2,
        200,
    ),
    "vertices times that of hidden ancestors and components with several parents": (
        lambda n: ep.recover(ep.Graph(arrows=[(v + k, v + 2) for v in range(n) for k in (0, 1)])),
        2,
        40_000,
    ),
    "observed pairs that are dependent given the rest": (
        lambda n: ep.recover(collider(n)),
        3,
        1_500,
    ),
    "steps in the searches of a recovery from a graph": (hidden_chain, 3, 300),
    "independence questions that this recovery may need": (
        lambda n: ep.recover(complete(n)),
        5,
        20,
    ),
    # The rest
    "pairs in a report": (
        lambda n: report.html(network(f"path:{n}"), pairs=list(combinations(range(n), 2))),
        3,
        50,
    ),
    "vertices in a Hypothesis strategy": (
        lambda n: strategies.graphs(max_vertices=n).validate(),
        4,
        61,
    ),
    "estimated number of digits in the exact values of a table": (exact_edges, 60, 200),
    "digits to print": (lambda n: complete(3).edges().table().to_text(digits=n), 9, 1_001),
    "vertices up to which the scores of DAGs are compared": (
        lambda n: ep.verify("bayes-score-equivalence", max_vertices=n, jobs=1),
        2,
        6,
    ),
    "strongest paths asked for": (lambda n: complete(4).strongest_paths(n), 7, 100_001),
    "degree of the algebraic number at an end of the interval": (
        lambda n: str(derive(f"path:{n}", "det(K)", entries="equal").region),
        6,
        130,
    ),
}
