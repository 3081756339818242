"""Any text, written so that pdflatex prints it as text, with no package loaded."""

import re
import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega phi epsilon mu "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGN_NAMES = (
    "rightarrow leftarrow leftrightarrow Rightarrow Leftrightarrow pm times cdot leq geq neq "
    "approx infty surd perp in notin subset subseteq cup cap emptyset setminus partial Sigma Pi"
)
_WORD_NAMES = (
    "textbackslash textasciicircum textasciitilde textless textgreater textbar dots texteuro "
    "pounds S ss ae AE oe OE i o O l L"
)
_WORDS = dict(zip("\\^~<>|…€£§ßæÆœŒıøØłŁ", _WORD_NAMES.split(), strict=True))
_MATHEMATICS = {
    **dict(zip("αβγδεζηθικλμνξπρςστυφχψωϕϵµΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True)),
    **dict(zip("→←↔⇒⇔±×·≤≥≠≈∞√⊥∈∉⊂⊆∪∩∅∖∂∑∏", _SIGN_NAMES.split(), strict=True)),
}
_CHARACTERS = {
    **{character: rf"\ensuremath{{\{name}}}" for character, name in _MATHEMATICS.items()},
    # These Greek letters look like Latin ones, so TeX has no names for them.
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{character: rf"\{name}{{}}" for character, name in _WORDS.items()},
    **dict(zip("–—‘’“”⁄", ["--", "---", "{`}", "'", "{``}", "''", "/"], strict=True)),
    '"': r"\texttt{\char34}",
    "−": r"\ensuremath{-}",
    "°": r"\ensuremath{^\circ}",
    **dict.fromkeys("\n\r\t", " "),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def latex_text(words: object) -> str:
    """LaTeX that prints `words`, whatever characters they hold.

    A character that pdflatex has no glyph for prints as its code point; XeLaTeX and LuaLaTeX get
    the character itself.

    >>> from exactpaths.latex import latex_text
    >>> print(latex_text("IL-1β & größe"))
    IL-1\\ensuremath{\\beta} \\& gr\\"{o}\\ss{}e
    """
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", str(words)))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character.isascii() and character.isprintable():
        return character
    form = unicodedata.decomposition(character).partition(" ")[0]
    plain = unicodedata.normalize("NFKD", character)
    if form in _SCRIPTS:
        return rf"\ensuremath{{{{}}{_SCRIPTS[form]}{{\mathrm{{{latex_text(plain)}}}}}}}"
    if plain != character and all(mark in _ACCENTS for mark in plain[1:]):
        written = _character(plain[0])
        for mark in plain[1:]:
            written = rf"\{_ACCENTS[mark]}{{{written}}}"
        return written
    if form.startswith("<"):
        return "".join(map(_character, plain))
    code = f"{{[}}U+{ord(character):04X}{{]}}"
    return rf"\ifdefined\Uchar {character}\else{code}\fi{{}}" if character.isprintable() else code
