"""No files import each other in a circle, whether at the top, in a function or for types."""

import grimp
import networkx as nx


def circles():
    package = grimp.build_graph("exactpaths", cache_dir=None)
    imports = {name: package.find_modules_directly_imported_by(name) for name in package.modules}
    groups = nx.strongly_connected_components(nx.DiGraph(imports))
    return [sorted(group) for group in groups if len(group) > 1]


def test_there_is_no_circle():
    assert circles() == []
