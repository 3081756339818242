"""The command line: thin calls into the Python API. Commands import what they need when run."""

import io
import signal
import sys
import warnings

import typer

from exactpaths.cli import derive, learn, networks, oracle, proofs, separation
from exactpaths.errors import Error, Notice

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


def main() -> None:
    # Python's own handler would wait for FLINT to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    run()
