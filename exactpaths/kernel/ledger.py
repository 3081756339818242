"""What a proof has used so far: its axioms, and its work."""

from exactpaths.errors import Limit

WORK = Limit("number of terms that a proof reduces", 400_000)


class Ledger:
    def __init__(self) -> None:
        self.axioms = {"POS"}
        self.work = 0

    def charge(self, work: int) -> None:
        self.work += work
        WORK.check(self.work)
