"""How Sphinx builds the API reference from the docstrings."""

from exactpaths import __version__

project, release = "exactpaths", __version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "literal"
autodoc_typehints = "none"
napoleon_use_param = False  # Types are given in words, which are no links.
autodoc_default_options = {
    "members": True,
    # Methods that come from our own base classes are shown, and those from Python's are not.
    "inherited-members": "object, BaseException, Mapping, Sequence, StrEnum, float, str, tuple",
}
