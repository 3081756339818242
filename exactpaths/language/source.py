"""The text of a statement, read by Python's `ast`, and refusals that point into it."""

import ast
import warnings
from typing import NoReturn

from exactpaths.errors import Error, Limit, quoted

LENGTH = Limit("number of characters in a statement", 4_000)


class Expression:
    """One expression. A refusal names `place`, as in "the definition of bias", if there is one."""

    def __init__(self, text: str, place: str = "") -> None:
        if not isinstance(text, str):
            raise Error(f"A statement is text, and {quoted(text)} is not.")
        LENGTH.check(len(text))
        # One line, so that a column is a position in the text.
        line = "".join(" " if c.isspace() else c for c in text)
        self.text, self.place = line.lstrip(), place
        self.indent = len(line) - len(self.text)
        self.tree = self._tree()

    def _tree(self) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            self._fail_at((error.offset or len(self.text) + 1) - 1, error.msg.split(" (")[0])
        except (ValueError, RecursionError, MemoryError):
            raise Error("The statement is nested too deeply or holds invalid characters.") from None
        end = len(self.text.encode()[: tree.end_col_offset].decode())
        if "#" in self.text[end:]:
            self._fail_at(self.text.index("#", end), "# has no meaning here; write size(A)")
        return tree

    def segment(self, node: ast.expr) -> str:
        return self.text.encode()[node.col_offset : node.end_col_offset].decode()

    def fail(self, node: ast.expr, cause: object) -> NoReturn:
        self._fail_at(len(self.text.encode()[: node.col_offset].decode()), str(cause))

    def _fail_at(self, column: int, cause: str) -> NoReturn:
        start = max(0, column - 60)
        excerpt = "".join(c if c.isprintable() else "?" for c in self.text[start : column + 30])
        pointer = f"\n  {excerpt}\n  {' ' * (column - start)}^"
        cause = cause if cause.endswith((".", "?")) else f"{cause}."
        place = f" of {self.place}" if self.place else ""
        raise Error(f"At column {self.indent + column + 1}{place}: {cause}{pointer}")
