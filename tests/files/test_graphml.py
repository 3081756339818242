"""The keys and attributes of GraphML."""

import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

KEYS = (
    '<key id="d0" for="node" attr.name="name" attr.type="string"/>'
    '<key id="d0" for="edge" attr.name="weight" attr.type="double"/>'
    '<key id="d1" for="edge" attr.name="sig" attr.type="boolean"/>'
)
NODES = "".join(f'<node id="n{i}"><data key="d0">{x}</data></node>' for i, x in enumerate("ab"))
EDGE = '<edge source="n0" target="n1"><data key="d0"> 0.1 </data><data key="d1">1</data></edge>'


def graphml(*elements):
    return f"<graphml>{KEYS}<graph>{''.join(elements)}</graph></graphml>"


def test_keys_with_one_id_a_flag_and_a_vertex_that_comes_again(saved):
    model = ep.read_model(saved(graphml(NODES, '<node id="n0"/>', EDGE), "g.graphml"))
    assert model.partial_correlation("a", "b") * 10 == 1


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('<edge source="n0"/>', "edge has no target"),
        ('<node id="n2"><data key="d9"/></node>', "does not declare the key 'd9'"),
        ("<hyperedge/>", "has a hyperedge"),
    ],
)
def test_refusals(saved, element, cause):
    with pytest.raises(ep.Error, match=cause):
        ep.read_graph(saved(graphml(NODES, element), "g.graphml"))
