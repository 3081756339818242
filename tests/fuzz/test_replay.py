from random import Random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused(name, tmp_path):
    target, rng, outcomes = TARGETS[name], Random(name), set()
    for _ in range(150):
        data = rng.choice(target.seeds)
        for _ in range(rng.randint(1, 3)):
            data = target.mutated(data, rng, target.seeds)
        outcomes.add(bool(target.run(data, tmp_path)))
    # A target that refused everything would reach nothing behind the first check.
    assert outcomes == {True, False}
