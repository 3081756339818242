"""Whatever a file says of direction is applied, or is a reason to ask."""

import pandas as pd
import pytest

import exactpaths as ep

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")

ARROWS = {("rain", "wet"), ("hose", "wet"), ("wet", "slip")}
ROWS = "rain wet\nhose wet\nwet slip\n"
TURNED = "wet rain\nwet hose\nslip wet\n"
MATRIX = ",rain,hose,wet,slip\nrain,0,0,1,0\nhose,0,0,1,0\nwet,0,0,0,1\nslip,0,0,0,0\n"


def with_column(heading, *cells):
    rows = ["rain,wet", "wet,hose", "wet,slip"]
    return "\n".join([heading, *(f"{row},{cell}" for row, cell in zip(rows, cells, strict=True))])


@pytest.mark.parametrize(
    "headings", ["response,term", "Gene,TF", "Variable,Predictor", "Criterion,X", "lhs,rhs"]
)
def test_the_effect_may_come_first(saved, headings):
    rows = TURNED.replace(" ", ",").replace("\n", ",0.5\n")
    path = saved(f"{headings},estimate\n{rows}")
    with pytest.raises(ep.Error, match="may mean 'rain -> wet'"):
        ep.read_graph(path)
    assert set(ep.read_graph(path, directed=True).arrows) == ARROWS
    frame = pd.read_csv(path).drop(columns="estimate")
    with pytest.raises(ep.Error, match="arrows or lines"):
        ep.read_graph(frame)
    assert set(ep.read_graph(frame, directed=True).arrows) == ARROWS


@pytest.mark.parametrize(
    "text",
    [
        with_column("from,to,arrows", "to", "from", "to"),
        with_column("node1,node2,direction", "forward", "backward", "forward"),
        with_column("node1,node2,directions", "1to2", "2to1", "1to2"),
        with_column("node1,node2,direction", "rain -> wet", "hose -> wet", "slip <- wet"),
        "# child parent\n" + TURNED,
    ],
)
def test_a_stated_direction_is_applied(saved, text):
    assert set(ep.read_graph(saved(text)).arrows) == ARROWS


def test_a_direction_that_is_not_understood(saved):
    path = saved(with_column("from,to,direction", "left", "right", "left"))
    with pytest.raises(ep.Error, match="Column 'direction' has 'left'"):
        ep.read_graph(path, directed=True)
    assert len(ep.read_graph(path, directed=True, ignore=["direction"]).arrows) == 3


def test_the_direction_of_an_effect_is_not_that_of_its_arrow(saved):
    path = saved(with_column("from,to,direction", "positive", "negative", "positive"))
    assert ("wet", "hose") in ep.read_graph(path, directed=True).arrows


@pytest.mark.parametrize(
    "text",
    [
        "# A directed graph\n" + ROWS,
        "# The true DAG\n" + ROWS,
        "# FromNodeId ToNodeId\n" + ROWS,
        "# to from\n" + TURNED,
        "gene1 gene2 type\n" + ROWS.replace("\n", " activation\n"),
    ],
)
def test_a_list_that_speaks_of_arrows_is_not_taken_for_lines(saved, text):
    with pytest.raises(ep.Error, match="--directed or --undirected"):
        ep.read_graph(saved(text))
    assert set(ep.read_graph(saved(text), directed=True).arrows) == ARROWS


@pytest.mark.parametrize(
    "comment",
    ["An undirected graph", "The skeleton of the DAG", "Self-directed learning", "No arrows"],
)
def test_other_comments_leave_lines(saved, comment):
    assert len(ep.read_graph(saved(f"# {comment}\n{ROWS}")).lines) == 3


@pytest.mark.parametrize(
    "title",
    [
        "# A[i,j] = 1 means j -> i",
        "# Rows are effects",
        "# Rows are caused by columns",
        "# 1 for an edge from j to i",
    ],
)
def test_a_title_that_may_turn_a_matrix(saved, title):
    path = saved(f"{title}\n{MATRIX}")
    with pytest.raises(ep.Error, match="--arrows column-to-row"):
        ep.read_graph(path)
    assert set(ep.read_graph(path, arrows="column-to-row").arrows) == {x[::-1] for x in ARROWS}


@pytest.mark.parametrize(
    "title",
    [
        "# A[i,j] = 1 means i -> j",
        "# row -> column",
        "# Rows are parents",
        "# Rows and columns refer to genes",
    ],
)
def test_a_title_that_agrees_with_the_usual_coding(saved, title):
    assert set(ep.read_graph(saved(f"{title}\n{MATRIX}")).arrows) == ARROWS


def test_an_empty_first_cell_may_be_a_merged_one(saved):
    with pytest.raises(ep.Error, match="line 3 lacks an end"):
        ep.read_graph(saved("child,parent\nwet,rain\n,hose\nslip,wet\n"))


@pytest.mark.parametrize("line", ["Also hose -> wet", "hose -> wet strongly"])
def test_a_word_of_a_sentence_is_no_part_of_a_name(saved, line):
    with pytest.raises(ep.Error, match="word of a sentence"):
        ep.read_graph(saved(f"rain -> wet\n{line}\n", "dag.txt"))


def test_edges_that_are_listed_as_removed(saved):
    with pytest.raises(ep.Error, match="under '# removed edges:'"):
        ep.read_graph(saved("rain -> wet\n# removed edges:\nhose -> wet\n", "dag.txt"))
    kept = ep.read_graph(saved("rain -> wet\n# removed hose -> wet\nwet -> slip\n", "dag.txt"))
    assert len(kept.arrows) == 2


@pytest.mark.parametrize("dash", ["–", " – ", " - ", "-", "—"])
def test_edges_as_papers_name_them(saved, dash):
    model = ep.read_model(saved(f"Edge,Weight\nworry{dash}sleep,0.3\nsleep{dash}mood,-0.25\n"))
    assert model.partial_correlation("mood", "sleep") * 4 == -1


def test_a_weight_with_its_interval_is_named(saved):
    text = "Node 1\tNode 2\tWeight [95% CI]\na\tb\t0.3 [0.2, 0.4]\nb\tc\t0.2 [0.1, 0.3]\n"
    with pytest.raises(ep.Error, match="no plain number"):
        ep.read_model(saved(text))


def test_a_first_column_may_say_how_the_ends_are_related(saved):
    text = "effect,one,other\npositive,rain,wet\nnegative,sun,wet\npositive,wet,slip\n"
    with pytest.raises(ep.Error, match="'wet' stands in two columns"):
        ep.read_graph(saved(text), directed=True)


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("seed,roi,weight,link\na,b,.3,co-worker\nb,c,.2,ex-partner\n", "a--b, b--c"),
        ("gene,TF,direction\na,b,<-\nb,c,<-\n", "b->a, c->b"),
        ("edge,type\na--b,x\nb--c,x\nself-esteem\n", 'a--b, b--c, "self-esteem"'),
        ("drug,protein,symbol\na,TP53,TP53\nc,P04,EGFR\n", "a--TP53, c--P04"),
    ],
)
def test_what_only_looks_like_an_edge_or_a_direction(saved, text, graph):
    options = {"directed": False, "header": True} if "--" in graph else {}
    assert ep.read_graph(saved(text), **options) == ep.read_graph(graph)


def test_an_ignored_column_says_nothing_of_direction(saved):
    path = saved(with_column("node1,node2,type", "activation", "inhibition", "activation"))
    assert len(ep.read_graph(path, ignore=["type"]).lines) == 3


def test_a_frame_with_the_object_first():
    frame = pd.DataFrame({"object": ["wet"] * 3, "subject": ["rain", "hose", "dew"]})
    assert ("rain", "wet") in ep.read_graph(frame, directed=True).arrows
