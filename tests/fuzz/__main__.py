"""Runs one target under atheris; targets.py says how."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

CAPS = ["-timeout=20", "-rss_limit_mb=2000", "-max_len=12000"]

with atheris.instrument_imports(include=["exactpaths"]):
    from tests.fuzz.mutations import mutated_text
    from tests.fuzz.targets import TARGETS

    # What is imported on first use would escape the instrumentation.
    for module in pkgutil.iter_modules(import_module("exactpaths").__path__):
        if module.ispkg:
            import_module(f"exactpaths.{module.name}")

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"Name one of the targets: {', '.join(TARGETS)}.")
program, name, *options = sys.argv
target = TARGETS[name]


def mutate(data, most, seed):
    rng = Random(seed)
    if target.mutated is mutated_text and rng.random() < 0.3:
        return atheris.Mutate(data, most)
    changed = target.mutated(data or target.seeds[0], rng, target.seeds)
    return changed if len(changed) <= most else data


with TemporaryDirectory() as directory:
    corpus = Path(directory, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_bytes(seed)
    inputs = [str(corpus)] if all(option.startswith("-") for option in options) else []
    atheris.Setup(
        [program, *CAPS, *options, *inputs],
        lambda data: data and target.run(data, directory),
        custom_mutator=mutate,
    )
    atheris.Fuzz()
