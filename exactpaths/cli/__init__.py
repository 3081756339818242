"""The command line: thin calls into the Python API. Commands import what they need when run."""

import io
import os
import signal
import sys
import warnings

import typer

from exactpaths.cli import derive, learn, networks, oracle, proofs, separation
from exactpaths.errors import Error, Notice

# As a shell reports a program that SIGPIPE ended.
CLOSED_PIPE = 141

app = typer.Typer(
    help="Exact path weights, proofs and counterexamples for Gaussian graphical models.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (proofs, networks, derive, oracle, separation, learn):
    app.add_typer(module.commands)


def run(arguments: list[str] | None = None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}", file=sys.stderr)
        try:
            app(arguments, prog_name="exactpaths")
        except Error as error:
            print(error, file=sys.stderr)
            sys.exit(2)
        except MemoryError:
            print("The memory has run out; ask for less.", file=sys.stderr)
            sys.exit(2)


def main() -> None:
    # Python's own handler would wait for FLINT to return. Only the oracle needs it, to stop the
    # program under test, which the terminal's Ctrl-C does not reach.
    if sys.argv[1:2] != ["oracle"]:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            run()
        except SystemExit as stop:
            # Typer turns a closed pipe into status 1, which here means a refuted statement.
            if isinstance(stop.__context__, BrokenPipeError):
                raise stop.__context__ from None
            sys.stdout.flush()
            raise
    except OSError as error:
        # What is still buffered would fail again as Python ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(CLOSED_PIPE)
        print(f"Cannot go on: {error}.", file=sys.stderr)
        sys.exit(2)
