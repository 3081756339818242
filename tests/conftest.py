import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from exactpaths import cli

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            cli.run([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
