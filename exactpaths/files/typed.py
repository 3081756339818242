"""Graphs as people type them, and as R prints them: lists of edges, and model strings."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from flint import fmpq

from exactpaths.errors import Error, quoted
from exactpaths.files.layout.edges import EDGES
from exactpaths.files.networks import ListedEdge, ListedGraph, listed
from exactpaths.files.notes import notes_among
from exactpaths.files.options import FileReading
from exactpaths.files.regressions import regressions_in
from exactpaths.files.spellings import check_spellings
from exactpaths.graphs import Name, as_graph
from exactpaths.graphs.edge_text import IN_QUOTES, SIGN, split_at_signs, typed_edges, vertex_names
from exactpaths.graphs.names import Edge
from exactpaths.inputs.entries import ratio

# A long dash is too common in titles to show an edge. The bar of inhibition is found to be refused.
_SIGN = rf"(?!—)(?:{SIGN})|(?<= )--?\|(?= )|⊣"
# A sign between two names, and not in a cell of its own.
_EDGE = re.compile(rf"[^-\s,;|<] *+(?:{_SIGN}) *+[^-\s,;|>]")
_WEIGHT = re.compile(
    r"(?P<mark>(?:\s*+[:,;]\s*+\(?|\s++\()(?:(?P<heading>r|rho|pcor|weight|w|b|beta|β) *+= *+)?"
    r"|\s*+=\s*+|\s++)(?P<weight>[-+−]?\d*+\.\d++(?:e[-+]?\d++)?|0)\**+\)?$"
)
# A hyphen may stand for an empty cell, so it joins two names only before a weight.
_DASH = r" – | - (?=[^:,;\n]{1,200}+: *+[-−]?\d*+\.\d++\**+ *+$)"
_NUMBERS = re.compile(r"[\s,;]-?\d*\.\d+[\s,;]+-?\d*\.\d")
_COMMENT = r"(?:^|\s)(?:#++(?:[ \t].*)?|//.*)$|^(?:>++ .*|```.*)"
# The numbers, bullets and heading of a list, and the first line of a Mermaid diagram.
_BULLET = re.compile(
    r"(?m)^ *(?:(?:\d+[.)]|[-*•◦▪\uf0b7]|o(?=\t))[ \t]+(?=.*[->→←])|(?i:edges|arcs):|"
    r"(?:graph|flowchart) [A-Z]{2};?$)"
)
# Such as H1:, (2) or c) before an edge. A capital with a point may begin a name, as in E. coli.
_COUNTER = r"(?:H|Hypothesis |Path )?\d++(?:\.\d++)*+[a-z]?"
_LABEL = re.compile(
    rf"(?:[(\[]?(?:{_COUNTER}|[A-Za-z]|[ivx]++)[)\]]|(?:{_COUNTER}|[a-z])\.|{_COUNTER}:?)\s++"
    r'(?=[\w"{])'
)
# After an edge, Tetrad says whether it is direct and whether it may be confounded.
_TETRAD = re.compile(r"(?m)^( *+\d++\. \S++ --[->] \S++)(?: (?:[dp]d|[np]l))++ *+$")
_REMARK = re.compile(r"\w (?:positive|negative|\((?:positive|negative|H\d++[a-z]?)\))$", re.I)
_TITLE = re.compile(r"[A-Z][a-z][^,;|\t]*+")
_ONE_WORD_TITLE = re.compile(
    "(correlations?|covariances?|weights|results|network|graph|dag|model|edge(s|list)|arcs|"
    "arrows):?",
    re.I,
)
# bnlearn prints a model string in quotes, or over several lines of a summary.
_MODEL = re.compile(
    r'(?:\[1\] ")?((?:\[(?! *[-\d.]+ )[^][,]+\]\s*)+)"?|(?s:.*\n *model:\s*)((?:\[.*\]\s*)+)(?s:.*)'
)


def typed_network(reading: FileReading, content: bytes) -> ListedGraph | None:
    """The network in a text file, if it is typed in one of these ways."""
    start = _lines(content[:100_000].decode(errors="ignore"))
    has_regressions = any("~" in line for line in start[:10])
    if not (_is_list(start) or has_regressions or _MODEL.match("\n".join(start))):
        return None
    EDGES.check(content.count(b"\n"))
    text = content.decode()
    lines = _lines(text)
    if _replace(_COMMENT, "", text) != text:
        reading.details.append("without its comments")
        reading.words += re.findall(f"(?m){_COMMENT}", text[:100_000])
    if model := _MODEL.fullmatch("\n".join(lines)):
        if re.fullmatch(r"\[(partially |un)directed graph\]\s*", model[2] or ""):
            raise Error("bnlearn prints no arcs for this graph; save arcs(x) with write.csv.")
        if model[2]:
            reading.details.append("only the model string of the summary")
        dag = as_graph((model[1] or model[2]).replace("\n", ""))
        return _listed(dag.lines, dag.arrows, dag.vertices)
    if has_regressions and (network := regressions_in(reading, "\n".join(lines))):
        return network
    if not _is_list(start):
        return None
    if _ONE_WORD_TITLE.fullmatch(lines[0]):
        reading.skipped.append(f"the title {quoted(lines[0])}")
        reading.words.append(lines.pop(0))
    lines = _without_labels(reading, lines)
    if all(map(_REMARK.search, with_edges := list(filter(_has_edge, lines)))) and with_edges[1:]:
        raise Error(
            f"Every edge ends in what may be a remark, as {quoted(with_edges[0])} does; leave the "
            "remarks out, or put the names in double quotes."
        )
    # Commas may part vertices, but not after words as in a sentence.
    alone = filterfalse(
        re.compile(rf'{_SIGN}|["{{}}]|^-|^(?!(?:[^\s,;]+ ){{2}}).*[,;]').search, lines
    )
    edges = (_without_weight(line) for line in filter(_has_edge, lines))
    ends = (end.strip(' "') for edge in edges for end in re.split(f"{_SIGN}|[,;]", edge))
    if notes := notes_among(reading, alone, ends):
        lines = [line for line in lines if line not in notes]
    if weighted := _weighted(lines):
        return weighted
    if re.search("[,;].", text):
        _check_commas(lines)
    network = _listed(*typed_edges("\n".join(lines)))
    in_quotes = {name[1:-1] for name in re.findall(IN_QUOTES, text)}
    check_spellings((name for name in network.vertices if name not in in_quotes), "edges")
    return network


def _check_commas(lines: list[str]) -> None:
    """With one edge on each line, `a -> b, c` may well mean two arrows."""
    bare = (re.sub(rf"{IN_QUOTES}|\{{[^{{}}]*+\}}", "x", line) for line in lines)
    items = [re.split("[,;]", line.rstrip(",;")) for line in bare]
    edges = [sum(bool(_EDGE.search(item)) for item in line) for line in items]
    if max(edges) == 1 < sum(edges):
        for line, parts, count in zip(lines, items, edges, strict=True):
            if count and len(parts) > 1:
                raise Error(
                    f"{quoted(line)} may be one edge or several; put several ends in braces, as "
                    "in a -> {b c}, a name with a comma in double quotes, and a vertex without "
                    "edges on a line of its own."
                )


def _listed(lines: Iterable[Edge], arrows: Iterable[Edge], vertices: Iterable[Name]) -> ListedGraph:
    signed = (lines, "--"), (arrows, "->")
    edges = [ListedEdge(str(u), str(v), sign) for pairs, sign in signed for u, v in pairs]
    return ListedGraph(list(dict.fromkeys(map(str, vertices))), edges)


def _has_edge(line: str) -> bool:
    return _EDGE.search(re.sub(IN_QUOTES, "x", line) if '"' in line else line) is not None


def _replace(pattern: str, new: str, text: str) -> str:
    """Outside quotes only."""
    return re.sub(f"(?m)({IN_QUOTES})|{pattern}", lambda found: found[1] or new, text)


def _lines(text: str) -> list[str]:
    """Without comments, bullets and empty lines, and with each sign in its usual spelling."""
    text = "\n".join(text.replace("\u00a0", " ").splitlines())
    text = re.sub(r'“([^“”"\n]*+)”', r'"\1"', text)
    text = re.sub(
        r"(?im)^ *(?:nodes|vertices):(.*)", lambda found: _replace(",", "\n", found[1]), text
    )
    # Word turns --> into a character of its font Wingdings.
    text = _replace("[=–—]>|⟶|\uf0e0|-+&gt;", "->", _TETRAD.sub(r"\1", text))
    if re.match(r"\s*+(?:```mermaid\s++)?(?:graph|flowchart) [A-Z]{2}\b", text):
        # Mermaid writes the label of an arrow within it.
        text = re.sub(r"(?<!-)-- [^->\n]++-->", "-->", text)
    if text.startswith("OutEdgeView([("):
        # NetworkX prints the arrows of a directed graph so.
        pairs = text.strip().removeprefix("OutEdgeView([(").removesuffix(")])").replace("'", '"')
        text = _replace(", ", " -> ", _replace(r"\), \(", "\n", pairs))
    text = _BULLET.sub("", _replace(_COMMENT, "", text))
    # Markdown sets a name in bold, or a whole edge as code.
    text = re.sub(r"\B\*\*(\w[^*\n]*+)\*\*", r"\1", text)
    text = re.sub(r"(?m)^`([^`\n]*->[^`\n]*+)`$", r"\1", text)
    # Beside other signs, a dash belongs to a title or a name.
    text = text if _has_edge(text) else _replace(_DASH, " -- ", text)
    return list(filter(None, map(str.strip, text.splitlines())))


def _without_labels(reading: FileReading, lines: list[str]) -> list[str]:
    """Labels are dropped if each edge has its own."""
    labels = {}
    for line in filter(_has_edge, lines):
        if not (found := _LABEL.match(line)):
            return lines
        labels[line] = found[0]
    if len(set(labels.values())) < len(labels):
        return lines
    if all(re.fullmatch(r".*\w ", label) for label in labels.values()):
        if len(labels) == 1:
            return lines
        raise Error(
            f"{quoted(next(iter(labels)))} may begin with a label or with a part of a name; put a "
            "colon after each label, or the names in double quotes."
        )
    reading.details.append("without the labels of its edges")
    return [line.removeprefix(labels.get(line, "")) for line in lines]


def _is_list(lines: list[str]) -> bool:
    """Whether the first line that holds more than a name is an edge, and so are most others."""
    lines = [line for line in lines if _has_edge(line) or re.search(r"\S[\s,;|]++\S", line)]
    are_edges = [_has_edge(line) and not _NUMBERS.search(line) for line in lines]
    # Words above edges are a title. Above weights that stand in a column, they may be headings.
    marks = (found["mark"] for found in map(_weight, lines[1:]) if found)
    are_typed = all(re.search("[:=(]", mark) for mark in marks)
    if lines and _TITLE.fullmatch(lines[0]) and not are_edges[0] and are_typed:
        del are_edges[0]
    return any(are_edges[:1]) and 2 * sum(are_edges) >= len(are_edges)


def _weight(line: str) -> re.Match[str] | None:
    return _WEIGHT.search(line, max(len(line) - 200, 0))


def _without_weight(line: str) -> str:
    return line[: found.start()] if (found := _weight(line)) else line


def _weighted(lines: list[str]) -> ListedGraph | None:
    """Lines such as `a -- b: 0.3` or `a -> b (β = .3**)`, if each edge has a weight."""
    rows, weights = [], []
    for line in lines:
        if not _has_edge(line):
            rows.append(ListedEdge(line, ""))
            continue
        if not (found := _weight(line)):
            return None
        ends, signs = split_at_signs(line[: found.start()])
        if len(signs) != 1 or not all(ends):
            return None
        weight = fmpq(*ratio(found["weight"].replace("−", "-")))
        rows.append(ListedEdge(ends[0], ends[1], signs[0], weight))
        weights.append(found)
    headings = {found["heading"] or "" for found in weights}
    if len(headings) != 1 or not _are_weights(weights, [row for row in rows if row.head]):
        return None
    name = vertex_names(end for row in rows for end in row[:2] if end)
    rows = [ListedEdge(name[row.tail], name.get(row.head, ""), *row[2:]) for row in rows]
    return listed(rows, title=headings.pop())


def _are_weights(numbers: list[re.Match[str]], edges: list[ListedEdge]) -> bool:
    """Whether the numbers after the edges are weights, and no ends of names such as `item 1.2`."""
    first = quoted(numbers[0].string)
    last_words = {edge.head.partition(" ")[2].rpartition(" ")[2] for edge in edges}
    has_symbol = len(last_words) == 1 and last_words.pop().isalpha()
    if has_symbol and all(found["mark"].strip() == "=" for found in numbers):
        raise Error(
            f"In {first}, the word before = may end a name or say what the number is; put a colon "
            "after the name, as in a -- b: r = 0.3."
        )
    ending = re.compile(r" (?:[1-9]\d*+\.\d++|0)$")
    tails = {edge.tail for edge in edges}
    if not all(ending.fullmatch(found[0]) for found in numbers):
        return True
    if any(
        edge.head in tails or edge.head.endswith('"') or ending.search(edge.head) for edge in edges
    ):
        return True
    if any(map(ending.search, tails)):
        return False
    raise Error(
        f"In {first}, the number may be a weight or end a name; put a colon before a weight, or "
        "the name in double quotes."
    )
