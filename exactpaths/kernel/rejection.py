"""How the kernel says no."""

from exactpaths.errors import Error


class Rejected(Error):
    """A certificate does not show what it claims to."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(f"The certificate is rejected: {otherwise}.")
