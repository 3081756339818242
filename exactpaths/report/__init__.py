"""A network as one web page, which a collaborator can explore with no Python and no connection."""

from exactpaths.report.page import html, write

__all__ = ["html", "write"]
