"""The command line: thin calls into the Python API. Commands import what they need when run."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from exactpaths.cli import (
    derive,
    estimate,
    learn,
    networks,
    oracle,
    proofs,
    queries,
    report,
    separation,
)
from exactpaths.errors import Error, Notice
from exactpaths.version import __version__

# As a shell reports a program that SIGPIPE ended.
CLOSED_PIPE = 141

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (networks, estimate, report, proofs, derive, oracle, separation, learn, queries):
    app.add_typer(module.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"exactpaths {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exact path weights, proofs and counterexamples for Gaussian graphical models."""


def _tell(text: object) -> None:
    from exactpaths.tables import for_terminal

    print(for_terminal(str(text)), file=sys.stderr)


def run(arguments: list[str] | None = None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = lambda message, *_, **__: _tell(f"Note: {message}")
        try:
            # On Windows, Click would expand "diet-*" and "K[A] * 2" as patterns of file names.
            app(arguments, prog_name="exactpaths", windows_expand_args=False)
        except Error as error:
            _tell(error)
            sys.exit(2)
        except MemoryError:
            print("The memory has run out; ask for less.", file=sys.stderr)
            sys.exit(2)


def main() -> None:
    # A command makes many objects and few cycles, so frequent collections would only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Spares the last collection, as Python ends.
    # Python's own handler would wait for FLINT to return. Only the oracle needs it, to stop the
    # program under test, which the terminal's Ctrl-C does not reach.
    if sys.argv[1:2] != ["oracle"]:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.stderr is None:  # Closed, so that `print` would put notices among the results.
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        _tell("Cannot go on: standard output is closed.")
        sys.exit(2)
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
