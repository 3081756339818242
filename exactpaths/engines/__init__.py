"""Ways to settle one statement: search, polynomial identity and the prover."""


def __getattr__(name: str) -> object:
    if name not in ("prove", "assert_proved"):
        raise AttributeError(name)
    return getattr(__import__("exactpaths.proving").proving, name)
