"""Whatever the prover proves, and whatever the kernel accepts, is held to the second opinion."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from exactpaths import Error, kernel
from exactpaths.engines.prover import attempt_proof
from exactpaths.engines.prover.attempts import certified
from exactpaths.engines.prover.library import stored
from exactpaths.language import parse
from tests.kernel.generator import Generator, near_misses
from tests.kernel.sampling import counterexample, models

WORK = 60_000


def is_proved(statement, where, on):
    certificate = attempt_proof(parse(statement, where, on), work=WORK).certificate
    return certificate is not None and bool(kernel.check(certificate))


def false_near_misses(entry, rng, count):
    misses, on = near_misses(entry["statement"], entry["where"]), entry["on"]
    for miss in rng.sample(misses, min(count, len(misses))):
        with suppress(Error):
            parse(*miss, on)
            if counterexample(*miss, on, tries=2, among=models(on)[-40:]):
                yield miss


@pytest.mark.parametrize("on", ["undirected", "dag", "chain"])
def test_random_statements_that_are_proved_are_true(on, count=30):
    counts = Counter()
    for seed in range(count):
        rng = Random(f"{on} {seed}")
        write = Generator(rng, on, "xy", has_path=on == "undirected" and rng.random() < 0.3)
        statement, where = write.condition(), write.pick(None, lambda w=write: w.condition(1))
        if proved := is_proved(statement, where, on):
            assert not counterexample(statement, where, on, tries=2), (statement, where)
        counts[proved] += 1
    assert min(counts.values()) >= count // 8


def test_false_near_misses_of_lemmas_are_not_proved(count=1):
    rng, tried = Random(0), 0
    for entry in stored().values():
        for miss in false_near_misses(entry, rng, count):
            assert not is_proved(*miss, entry["on"]), miss
            tried += 1
    assert tried > 10


def test_the_proof_of_a_lemma_does_not_prove_a_false_near_miss(count=3):
    rng, tried = Random(1), 0
    for entry in stored().values():
        for miss in false_near_misses(entry, rng, count):
            with pytest.raises(kernel.Rejected):
                kernel.check(certified(parse(*miss, entry["on"]), entry, stored()))
            tried += 1
    assert tried > 30
