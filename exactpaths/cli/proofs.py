"""`verify`, `prove` and `recheck`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from exactpaths.cli.options import grouped
from exactpaths.cli.output import Digits, Json, Latex, Output, Picture, Seed, show
from exactpaths.errors import notice
from exactpaths.writing import check_outputs

commands = typer.Typer()

Time = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="End a claim by then; search until then if in doubt."),
]
Jobs = Annotated[int | None, typer.Option(help="Processes to use.  [default: all cores]")]
MaxVertices = Annotated[
    int | None, typer.Option(metavar="N", help="Check identities and graph claims up to this size.")
]


@commands.command()
@grouped
def verify(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Ids, patterns such as 'diet-*', or TOML files."),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    time: Time = None,
    max_vertices: MaxVertices = None,
    write: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write derivations and certificates here.")
    ] = None,
    graphs: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="Try the claims on atlas, random:12:0.3, tree:12, chordal:12, regular:12:4, "
            "a graph6 file, or - for standard input.",
        ),
    ] = None,
    instances: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Instances of a claim: in all for a random family (200), else on each graph (1).",
        ),
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record finished batches, and resume.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    *,
    output: Output,
) -> None:
    """Settle the claims of the catalogue, or your own."""
    from exactpaths import campaigns

    report = campaigns.verify(
        ids,
        seed=seed,
        jobs=min(os.cpu_count() or 1, 16) if jobs is None else jobs,
        time=time,
        max_vertices=max_vertices,
        write=write,
        graphs=graphs,
        instances=instances,
        journal=journal,
        cluster=cluster,
    )
    output.show(report)
    raise typer.Exit(0 if report.passed else 1)


# A statement may begin with a minus sign.
@commands.command(context_settings={"ignore_unknown_options": True})
@grouped
def prove(
    statement: Annotated[str, typer.Argument(help='Such as "IF(A | B) <= IF(A) * IF(B)".')],
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="A hypothesis; may be repeated.")
    ] = None,
    on: Annotated[
        str, typer.Option(metavar="undirected|dag|chain", help="The kind of graph that G is.")
    ] = "undirected",
    let: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DEFINITION",
            help='Such as "bias(C) = slope(y, x, C) - effect(x, y)"; may be repeated.',
        ),
    ] = None,
    using: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Offer a lemma of the catalogue; may be repeated."),
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the proof or the counterexample.")
    ] = None,
    seed: Seed = 0,
    time: Time = None,
    max_vertices: MaxVertices = None,
    jobs: Jobs = None,
    as_json: Json = False,
    as_latex: Latex = False,
    digits: Digits = None,
    *,
    picture: Picture,
) -> None:
    """Prove a statement for every graph, or find a counterexample."""
    from exactpaths import proving

    check_outputs([certificate, picture.plot])
    given = where or []
    hypotheses = given[0] if len(given) == 1 else " and ".join(f"({each})" for each in given)
    found = proving.prove(
        statement,
        hypotheses or None,
        on=on,
        let=let or (),
        using=using or (),
        seed=seed,
        time=time,
        max_vertices=max_vertices,
        jobs=jobs,
    )
    if found.counterexample:
        picture.draw("counterexample", found)
    elif picture.plot:
        notice(f"The statement is {found.verdict}, so there is no counterexample to draw.")
    if certificate and found.certificate:
        found.save(certificate)
    elif certificate:
        notice(f"A statement that is {found.verdict} has no certificate, so none was written.")
    show(found, as_json, as_latex=as_latex)
    raise typer.Exit({"proved": 0, "refuted": 1}.get(found.verdict, 3))


@commands.command()
@grouped
def recheck(
    path: Annotated[Path, typer.Argument(help="A certificate, or a directory of them.")],
    as_json: Json = False,
    digits: Digits = None,
) -> None:
    """Replay certificates through the kernel."""
    from exactpaths.campaigns import rechecking
    from exactpaths.kernel import Rejected

    try:
        accepted = rechecking.recheck(path)
    except Rejected as rejection:
        print(rejection, file=sys.stderr)
        raise typer.Exit(1) from None
    show(accepted, as_json)
    raise typer.Exit(3 if any(each.verdict == "untested" for each in accepted.values()) else 0)
