"""A formula as NumPy or R code, from SymPy's printers."""

import re

import sympy
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.rcode import RCodePrinter

from exactpaths.errors import Error, unknown
from exactpaths.matrices.symbols import Expression

PRINTERS = {"numpy": NumPyPrinter, "r": RCodePrinter}


def code(formula: Expression, language: str) -> str:
    """One expression. A name that the language would not take for a variable is changed."""
    if not isinstance(language, str) or language.lower() not in PRINTERS:
        raise unknown("language", language, PRINTERS)
    printer = PRINTERS[language.lower()]()
    reserved = {*printer.reserved_words, "numpy", "None", "True", "False"}
    taken, renamed = set(map(str, formula.free_symbols)), {}
    for symbol in sorted(formula.free_symbols, key=str):
        name = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9_]", "_", str(symbol)))
        if name != str(symbol) or name in reserved:
            while name in taken | reserved:
                name += "_"
            taken.add(name)
            renamed[symbol] = sympy.Symbol(name)
    try:
        return str(printer.doprint(formula.xreplace(renamed)))
    except (NotImplementedError, ValueError):
        raise Error(f"A function or a number in this formula has no form in {language}.") from None
