"""The command line: thin calls into the Python API. Commands import what they need when run."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer
from typer.core import TyperCommand

from exactpaths.cli.guards import CheckedCommand
from exactpaths.errors import Error, Notice
from exactpaths.tables import for_terminal
from exactpaths.version import __version__

# As a shell reports a program that SIGPIPE ended.
CLOSED_PIPE = 141

# Each module with its commands, in the order of the help.
_COMMANDS = {
    "networks": ("paths", "flow", "edges", "betweenness"),
    "estimate": ("fit", "compare"),
    "report": ("report",),
    "proofs": ("verify", "prove", "recheck"),
    "derive": ("derive",),
    "oracle": ("oracle",),
    "separation": ("separated", "recover"),
    "learn": ("learn",),
    "queries": ("query", "predict", "export"),
}


def application(asked: str | None = None) -> typer.Typer:
    """Typer is slow to set commands up, so only the module of an `asked` one is loaded."""
    app = typer.Typer(
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_program)
    for name in [name for name, commands in _COMMANDS.items() if asked in commands] or _COMMANDS:
        commands = import_module(f"{__name__}.{name}").commands
        groups = [commands, *(group.typer_instance for group in commands.registered_groups)]
        for command in (each for group in groups for each in group.registered_commands):
            command.cls = CheckedCommand if command.cls is TyperCommand else command.cls
            # Typer would cut a long summary short.
            command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
        app.add_typer(commands)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"exactpaths {__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exact path weights, proofs and counterexamples for Gaussian graphical models."""


def _tell(text: object) -> None:
    print(for_terminal(str(text)), file=sys.stderr)


def run(arguments: list[str] | None = None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = lambda message, *_, **__: _tell(f"Note: {message}")
        try:
            app = application(next(iter(sys.argv[1:] if arguments is None else arguments), None))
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
    # Once a large block has been freed, glibc reuses the memory of NumPy's temporary arrays. Until
    # then it returns each to the system, and fetching them again takes a quarter of the time.
    bytes(30_000_000)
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
