"""The log of what was read. It stands apart from `errors`, since `logging` is slow to load."""

import logging

LOG = logging.getLogger("exactpaths")
