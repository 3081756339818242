"""`verify`: the catalogue or users' claims, settled or tried on a source of graphs."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from exactpaths.campaigns.pages import write_proofs
from exactpaths.campaigns.report import Report
from exactpaths.campaigns.sampling import campaign
from exactpaths.campaigns.selection import Id, selected
from exactpaths.campaigns.settling import settle_claims
from exactpaths.campaigns.sources import source
from exactpaths.campaigns.workers import workers
from exactpaths.engines.settle import check_effort
from exactpaths.errors import Error, Limit, whole_number
from exactpaths.theorems import CATALOGUE, Claim, Effort

JOBS = Limit("number of jobs", 256)


def verify(
    ids: Id | Iterable[Id] | None = None,
    *,
    seed: int = 0,
    jobs: int = 1,
    time: float | None = None,
    max_vertices: int | None = None,
    write: str | os.PathLike[str] | None = None,
    graphs: Any = None,
    instances: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    cluster: str | Executor | None = None,
) -> Report:
    """Settle claims: by default the whole catalogue, or else ids, patterns and TOML files.

    With `graphs`, try them on every graph of that source instead. The result depends on the seed,
    and not on `jobs` or `cluster`, which is a Dask address or any executor.
    """
    check_effort(seed, time, max_vertices)
    seed, jobs = int(seed), whole_number("number of jobs", jobs, 1)
    JOBS.check(jobs)
    claims = selected(ids)
    if graphs is None:
        if instances is not None or journal is not None:
            raise Error("--instances and --journal belong to a campaign; give --graphs as well.")
        with workers(min(jobs, len(claims)), cluster) as pool:
            report = settle_claims(claims, Effort(seed, max_vertices), time, pool)
        if write is not None:
            write_proofs(write, claims, report)
        return report
    if (write, time, max_vertices) != (None, None, None):
        raise Error("--write, --time and --max-vertices do not apply with --graphs.")
    if len(claims) == len(CATALOGUE):
        claims = [claim for claim in claims if isinstance(claim, Claim) or claim.on_graph]
    supply = source(graphs, instances, seed)
    with workers(jobs, cluster) as pool:
        return campaign(claims, supply, seed, journal, pool)
