"""Runs claims through the engines, on one core or many, and writes and rechecks proofs."""

from exactpaths.campaigns.rechecking import recheck
from exactpaths.campaigns.verifying import verify

__all__ = ["recheck", "verify"]
