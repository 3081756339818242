"""Finds the proofs of the library that are missing or no longer hold, and stores them.

The ids of lemmas, as arguments, are proved anew in any case.
"""

import json
import sys
import time
from contextlib import suppress

from exactpaths import kernel
from exactpaths.budget import Budget
from exactpaths.engines.prover.attempts import Attempts, certified
from exactpaths.engines.prover.library import LEMMAS, PROOFS, stored

old, entries = stored(), {}
for id, lemma in LEMMAS.items():
    statement = lemma.parsed()
    own = {key: entry for key, entry in old.items() if key.partition(", ")[0] == id}
    with suppress(kernel.Rejected, KeyError):
        if id not in sys.argv and own[id]["statement"] == lemma.statement:
            kernel.check(certified(statement, own[id], entries | own))
            entries |= {key: entry for key, entry in own.items() if key != id}
            entries[id] = own[id] | kernel.typed(statement)
            continue
    if sys.argv[1:] and id not in sys.argv:
        continue
    t = time.process_time()
    attempts = Attempts(
        statement, entries, Budget(float(__import__("os").environ.get("W", 4e6))), prefix=f"{id}, "
    )
    evidence = None
    try:
        evidence = attempts.sketched(lemma) if lemma.sketch else attempts.found()
    except kernel.Rejected as e:
        print(id, e)
    if evidence is None:
        print(f"{id}: no proof was found {time.process_time() - t:.1f}", flush=True)
        continue
    made = certified(statement, evidence, attempts.entries)
    kernel.check(made)
    entries |= {entry["id"]: entry for entry in made.get("lemmas", ())}
    entries[id] = {"id": id, **kernel.typed(statement), **evidence}
    print(f"{id}: proved {time.process_time() - t:.1f}", flush=True)
PROOFS.write_text("".join(json.dumps(e, separators=(",", ":")) + "\n" for e in entries.values()))
