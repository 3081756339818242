"""Writes a directory of proofs: an index, a page for each source, the errata and certificates."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from urllib.parse import quote

from exactpaths.campaigns.rechecking import CERTIFICATE_LENGTH, read_certificate
from exactpaths.campaigns.report import Entry, Verification, tally
from exactpaths.campaigns.scheduling import entry as entry_of
from exactpaths.engines import witness
from exactpaths.engines.derivation.lines import WIDTH, broken
from exactpaths.engines.outcome import Verdict
from exactpaths.errors import Error, notice
from exactpaths.kernel.axioms import AXIOMS
from exactpaths.language.syntax import GRAPH_CLASSES
from exactpaths.tables import listed
from exactpaths.theorems import SOURCES, Claim, Computation, axioms
from exactpaths.writing import write_file

_MARK = "<!-- Written by `exactpaths verify --write`. Edits are overwritten. -->"
_OWN_PAGE = re.compile(re.escape(_MARK.encode()))
_OWN_CERTIFICATE = re.compile(rb'\s*\{.*"format"\s*:\s*"exactpaths-certificate/', re.S)
_INDEX = """# Proofs

Every claim with its verdict. `exactpaths recheck` on this directory replays the certificates.

| Verdict | Says |
|---|---|
| proved | true for every graph of every size, or for a claim of existence true of a witness |
| recomputed | a printed table or a fixed example, shown exactly but without a certificate |
| axiom | proved in prose, taken for granted by the kernel, and checked by the other engines |
| bounded | true for every graph up to a stated size |
| tested | no exception found, which is not a proof |
| refuted | false; see the [errata](errata.md) |
| untested | no instance met the hypotheses |"""
_ERRATA = """# Errata

The claims that are false as stated, each with what the engines found against it."""

Row = tuple[Claim | Computation, Entry]


def check_directory(
    directory: str | os.PathLike[str], claims: Sequence[Claim | Computation]
) -> None:
    """Refuse a directory that `write_proofs` cannot write to, or with another's file in its way."""
    innermost = Path(directory, "certificates").absolute()
    nearest = next(filter(os.path.lexists, [innermost, *innermost.parents]))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise Error(f"Cannot write to {directory}: {nearest} is no directory that can be written.")
    marks = {f"{name}.md": _OWN_PAGE for name in ("README", "errata", *map(_source, claims))}
    marks |= dict.fromkeys(map(_certificate, claims), _OWN_CERTIFICATE)
    for name, mark in marks.items():
        path = Path(directory, name)
        # Once the missing folders are made, "absent/../file" is a file too.
        target = Path(os.path.realpath(path))
        if os.path.exists(target) and not _begins_with(target, mark):
            raise Error(f"{path} was not written by exactpaths; name another directory.")


def _begins_with(file: Path, mark: re.Pattern[bytes]) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return bool(mark.match(stream.read(CERTIFICATE_LENGTH.most)))
    return False


def _source(claim: Claim | Computation) -> str:
    """The name of a claim's page."""
    return next((name for name, each in SOURCES.items() if claim in each.CLAIMS), "claims")


def write_proofs(
    directory: str | os.PathLike[str], claims: Sequence[Claim | Computation], report: Verification
) -> None:
    check_directory(directory, claims)
    top = Path(directory)
    rows = [(claim, _kept(top, claim, report[claim.id])) for claim in claims]
    sources: dict[str, list[Row]] = {name: [] for name in (*SOURCES, "claims")}
    for row in rows:
        sources[_source(row[0])].append(row)
    sources = {name: each for name, each in sources.items() if each}
    pages = {name: _page(name, each) for name, each in sources.items()}
    pages |= {"README": _index(sources, (top / "rules.md").is_file()), "errata": _errata(rows)}
    try:
        (top / "certificates").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"Cannot write to {top}: {error.strerror}.") from None
    others = set((top / "certificates").glob("*.json"))
    for claim, entry in rows:
        if entry.settlement is not None and entry.settlement.certificate:
            entry.settlement.save(top / _certificate(claim))
            others.discard(top / _certificate(claim))
    if others:
        notice(
            "The pages now hold only the claims of this run. The certificates of other statements "
            f"stay in {top / 'certificates'}: {listed(sorted(path.name for path in others))}."
        )
    for name, paragraphs in pages.items():
        write_file(top / f"{name}.md", "\n\n".join([_MARK, *paragraphs]) + "\n")


def _certificate(claim: Claim | Computation) -> str:
    return f"certificates/{quote(claim.id, safe='')}.json"


def _kept(top: Path, claim: Claim | Computation, entry: Entry) -> Entry:
    """A stored certificate that still holds stays, whichever one the solvers would find today."""
    if (found := entry.settlement) is not None:
        with suppress(Error):
            stored = read_certificate(top / _certificate(claim))
            if (stored.statement, stored.verdict) == (found.statement, found.verdict):
                return entry_of(claim, stored)
        if found.verdict == Verdict.TESTED:
            return replace(entry, evidence="no exception among random exact instances")
    return entry


def _plain(words: str) -> str:
    """Text that stays text in Markdown."""
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(words.split()))


def _code(lines: str) -> str:
    return "\n".join(f"    {line}".rstrip() for line in lines.splitlines())


def _title(name: str) -> tuple[str, str]:
    title, _, text = (SOURCES[name].__doc__ or "" if name in SOURCES else "Claims").partition(
        "\n\n"
    )
    return title.rstrip("."), text.strip()


def _index(sources: dict[str, list[Row]], has_rules: bool) -> Iterator[str]:
    yield _INDEX
    if has_rules:
        yield "The [rules of the kernel](rules.md) are stated and proved on a page of their own."
    yield f"In all: {tally(entry for rows in sources.values() for _, entry in rows)}."
    for name, rows in sources.items():
        yield f"## [{_title(name)[0]}]({name}.md)"
        lines = [
            f"| [{_plain(e.id)}]({_link(name, e)}) | {_plain(e.place)} "
            f"| {e.counts_as} | {_plain(e.evidence)} |"
            for _, e in rows
        ]
        yield "\n".join(["| Claim | Place | Verdict | Evidence |", "|---|---|---|---|", *lines])


def _link(source: str, entry: Entry) -> str:
    """To the section of a claim. The claims of an axiom share one."""
    heading = entry.place if SOURCES.get(source) is axioms else entry.id
    return f"{source}.md#{quote(heading.lower(), safe='')}"


def _page(name: str, rows: list[Row]) -> Iterator[str]:
    title, introduction = _title(name)
    yield from filter(None, [f"# {title}", introduction])
    if SOURCES.get(name) is axioms:
        for key, axiom in AXIOMS.items():
            yield f"## {key}\n\n{axiom.says[0].upper()}{axiom.says[1:]}."
            for id, (statement, where) in axiom.claims.items():
                yield _stated(Claim(id, key, statement, where, on=axiom.on))
            yield axioms.PROOFS[key].strip()
            own = (entry for _, entry in rows if entry.id in axiom.claims)
            if checks := [f"- {_plain(e.id)} is {e.verdict}: {_plain(e.evidence)}." for e in own]:
                yield "\n".join(checks)
        return
    for row in rows:
        yield from _section(*row)


def _errata(rows: list[Row]) -> Iterator[str]:
    yield _ERRATA
    for claim, entry in rows:
        if entry.verdict == Verdict.REFUTED:
            yield from _section(claim, entry)
            for other, mended in rows:
                if other.id.startswith(f"{claim.id}-corrected"):
                    yield f"Corrected as {_plain(other.id)}, which is **{mended.verdict}**:"
                    yield _stated(other)


def _stated(claim: Claim | Computation) -> str:
    if isinstance(claim, Computation):
        return fill(_plain(claim.says), 100)
    lines = [f"for some instance, {claim.statement}" if claim.exists else claim.statement]
    lines += [f"let {each}" for each in claim.let]
    lines += [] if claim.on == "undirected" else [f"on {GRAPH_CLASSES[claim.on]}s"]
    lines += [f"where {claim.where}"] if claim.where else []
    rows = (row for line in lines for row in broken(" ".join(line.split()), WIDTH - 2))
    return _code("\n  ".join(rows))


def _section(claim: Claim | Computation, entry: Entry) -> Iterator[str]:
    yield f"## {_plain(claim.id)}"
    yield _stated(claim)
    found = entry.settlement
    link = ""
    if found is not None and found.certificate:
        link = f" [Certificate]({quote(_certificate(claim))})."
    yield f"**{entry.verdict}**: {_plain(entry.evidence)}. Place: {_plain(claim.place)}.{link}"
    if claim.note:
        yield fill(_plain(claim.note), 100)
    if found is not None:
        if found.conditions:
            yield f"Defined where `{' and '.join(found.conditions)}`."
        if found.counterexample:
            lines = witness.described(found.statement, found.counterexample)
            yield _code("\n".join("\n  ".join(broken(line, WIDTH - 2)) for line in lines))
        elif derivation := found.derivation:
            yield _code(derivation)
