"""Terms as text that parses back to them, and as LaTeX."""

from collections.abc import Callable

from exactpaths.exact import fraction_text
from exactpaths.language.syntax import COMPARISONS, LOOPS, SET, Term, name
from exactpaths.latex import latex_text

# How tightly each operation binds, as in Python.
_BINDING = {
    op: level
    for level, ops in enumerate(
        [["or"], ["and"], ["not"], ["in", *COMPARISONS], ["|"], ["&"], ["+", "-", "without"],
         ["*", "/"], ["neg", "~"], ["**"]]
    )
    for op in ops
}  # fmt: skip
_ATOM = max(_BINDING.values()) + 1

_TEXT = {
    "neg": "-{0}",
    "~": "~{0}",
    "not": "not {0}",
    "**": "{0}**{1}",
    "without": "{0} - {1}",
    "submatrix": "{0}[{1}]",
    "entry": "{0}[{1}, {2}]",
    "partial": "partial({0})[{1}, {2}]",
    "delta": "delta[{0}]",
    "vertices": "{0}",
    "position": "{0}",
    "graph_edges": "edges({0})",
    "trek_weight": "weight({0})",
}
_LATEX = {
    "neg": "-{0}",
    "~": r"\overline{{{0}}}",
    "not": r"\neg {0}",
    "/": r"\frac{{{0}}}{{{1}}}",
    "**": "{{{0}}}^{{{1}}}",
    "submatrix": "{{{0}}}_{{{1}}}",
    "entry": "{{{0}}}_{{{1}, {2}}}",
    "partial": r"\rho({0})_{{{1}, {2}}}",
    "delta": r"\delta_{{{0}}}",
    "size": r"\#({0})",
    "inv": "({0})^{{-1}}",
    "given": r"({0} \mid {1})",
    "abs": r"\left|{0}\right|",
    "sqrt": r"\sqrt{{{0}}}",
    "iff": r"({0} \iff {1})",
    "implies": r"({0} \implies {1})",
    "vertices": "{0}",
    "position": "{0}",
    "graph_edges": r"\mathrm{{edges}}({0})",
    "trek_weight": r"\omega({0})",
    "arrow": r"({0} \to {1})",
}
_LATEX_WORDS = {
    "or": r"\lor",
    "and": r"\land",
    "in": r"\in",
    "|": r"\cup",
    "&": r"\cap",
    "*": r"\cdot",
    "==": "=",
    "!=": r"\ne",
    "<=": r"\le",
    ">=": r"\ge",
    "without": r"\setminus",
    "sum": r"\sum",
    "prod": r"\prod",
    "all": r"\bigwedge",
    "any": r"\bigvee",
    "pi": r"\pi",
    "tau": r"\tau",
    "Sigma": r"\Sigma",
    "weight": r"\omega",
    "phi": r"\phi",
    "det": r"\det",
}
_LATEX_SUBSETS = {"<": r"\subsetneq", "<=": r"\subseteq", ">": r"\supsetneq", ">=": r"\supseteq"}


def text(term: Term) -> str:
    if term.op in ("name", "letter", "vertex"):
        return repr(term.value) if term.op == "vertex" else str(term.value)
    if term.op == "defined":
        return f"{term.value}({', '.join(map(text, term.args))})" if term.args else term.value
    if term.op == "number":
        return fraction_text(term.value)
    args = _arguments(term, text, "({})")
    if term.op in LOOPS:
        only = f" if {args[2]}" if args[2:] else ""
        return f"{term.op}({args[1]} for {', '.join(term.args[0].value)} in {args[0]}{only})"
    if term.op in _TEXT:
        return _TEXT[term.op].format(*args)
    if term.op in _BINDING:
        return f" {term.op} ".join(args)
    opening, closing = {"set": ("{", "}"), "path": ("[", "]")}.get(term.op, (f"{term.op}(", ")"))
    return f"{opening}{', '.join(args)}{closing}"


def latex(term: Term) -> str:
    word = _LATEX_WORDS.get(term.op)
    if term.op in ("name", "letter"):
        return _LATEX_WORDS.get(term.value, str(term.value))
    if term.op == "defined":
        defined = rf"\mathrm{{{latex_text(term.value)}}}"
        return f"{defined}({', '.join(map(latex, term.args))})" if term.args else defined
    if term.op == "vertex":
        return rf"\text{{{latex_text(term.value)}}}"
    if term.op == "number":
        return fraction_text(term.value)
    args = _arguments(term, latex, "{}" if term.op in ("/", "~") else r"\left({}\right)")
    if term.op in LOOPS:
        bound = ", ".join(latex(name(each)) for each in term.args[0].value)
        only = rf",\ {args[2]}" if args[2:] else ""
        return rf"\left({word}_{{{bound} \in {args[0]}{only}}} {args[1]}\right)"
    if term.op in _LATEX:
        return _LATEX[term.op].format(*args)
    if term.op in _BINDING:
        subset = term.args[0].sort is SET and _LATEX_SUBSETS.get(term.op)
        return f" {subset or word or term.op} ".join(args)
    if term.op in ("set", "path"):
        opening, closing = (r"\{", r"\}") if term.op == "set" else (r"\langle ", r"\rangle")
        return f"{opening}{', '.join(args)}{closing}"
    function = word or rf"\mathrm{{{latex_text(term.op)}}}"
    return f"{function}({', '.join(args)})"


def _arguments(term: Term, show: Callable[[Term], str], brackets: str) -> list[str]:
    """The arguments without the defaults, bracketed where they bind more loosely than `term`."""
    args = term.args
    if term.op in ("weight", "IF", "uncorrelated") and args[-1] == name("Sigma"):
        args = args[:-1]
    if term.op == "IF" and args[1:] == (Term("~", SET, args[:1]),):
        args = args[:1]
    if term.op == "paths" and args[2] == name("V"):
        args = args[:2]
    level = _BINDING.get(term.op, -1)
    # An operand of equal binding stands bare only on the left of a left-associative operation.
    leftwards = term.op in ("+", "-", "*", "/", "|", "&", "without")

    def is_bare(i: int, arg: Term) -> bool:
        # Readers do not share Python's order of ∪, ∩ and difference.
        mixed = term.sort is SET and arg.op != term.op and arg.op in ("|", "&", "without")
        return not mixed and _binding(arg) + (leftwards and i == 0) > level

    return [show(a) if is_bare(i, a) else brackets.format(show(a)) for i, a in enumerate(args)]


def _binding(term: Term) -> int:
    if term.op == "number" and (term.value.denominator != 1 or term.value < 0):
        return _BINDING["/"]
    return _BINDING.get(term.op, _ATOM)
