"""Runs claims through the engines, on one core or many, and writes and rechecks proofs."""

from exactpaths.campaigns.rechecking import Rechecked, recheck
from exactpaths.campaigns.report import Entry, Verification
from exactpaths.campaigns.verifying import verify

__all__ = ["Entry", "Rechecked", "Verification", "recheck", "verify"]
