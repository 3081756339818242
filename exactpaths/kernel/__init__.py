"""Decides whether a certificate or a counterexample is valid. Standard library only."""

from exactpaths.kernel.certificate import Checked, certificate, check, typed
from exactpaths.kernel.rejection import Rejected

__all__ = ["Checked", "Rejected", "certificate", "check", "typed"]
