"""Classical results.

These are the lemmas that the prover knows, and `--using` takes their ids. Each is proved from
the [axioms](axioms.md) and from those before it.
"""

from exactpaths.engines.prover.library import LEMMAS, stored
from exactpaths.theorems.claim import Claim

CLAIMS = tuple(
    Claim(id, "classical", lemma.statement, lemma.where, note=lemma.says, on=lemma.on)
    for id, lemma in LEMMAS.items()
    if id in stored()
)
