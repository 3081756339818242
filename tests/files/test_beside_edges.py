"""What stands beside the edges or the variables of a list: relations, titles, signs and places."""

import pytest

import exactpaths as ep
from exactpaths import files

pytestmark = pytest.mark.filterwarnings("ignore::exactpaths.Notice")


@pytest.mark.parametrize(
    "text",
    [
        "subject,relation,object\nATM,activates,TP53\nMDM2,inhibits,TP53\n",
        "ATM\tactivates\tTP53\nMDM2\tinhibits\tTP53\n",
        "ATM causes TP53\nMDM2 causes TP53\n",
    ],
)
def test_a_relation_between_two_ends_is_no_vertex(saved, text):
    assert str(ep.read_graph(saved(text), directed=True)) == "ATM->TP53, MDM2->TP53"


def test_an_unknown_relation_is_refused(saved):
    text = "first,how,second\nATM,tags,TP53\nTP53,wakes,BAX\n"
    with pytest.raises(ep.Error, match="'TP53' stands in two columns"):
        ep.read_graph(saved(text), directed=True)


@pytest.mark.parametrize("edges", [("a -> b", "c -> d"), ("a,b,0.3", "c,d,0.2")])
def test_comments_may_head_networks_or_the_parts_of_one(saved, edges):
    def read(one, other):
        return ep.read_graph(saved(f"# {one}\n{edges[0]}\n\n# {other}\n{edges[1]}\n"))

    assert len(read("confounders", "mediators").vertices) == 4
    for titles in (("Model 1", "Model 2: with age"), ("women", "men"), ("group A", "group B")):
        with pytest.raises(ep.Error, match="several networks"):
            read(*titles)


@pytest.mark.parametrize(
    "text", ["variable,y,x\na,2,1\n", "size,name,X,Y\n9,a,1,2\n", '"x" "y"\n"a" 1 2\n']
)
def test_places_follow_their_headings(saved, text):
    assert files.read_layout(saved(text)) == {"a": (1, 2)}


def test_a_variable_may_have_no_group(saved):
    assert files.read_groups(saved("variable,group\na,one\nb,\n")) == {"a": "one"}


def test_places_are_not_named_by_the_numbers_of_their_rows(saved):
    assert files.read_layout(saved(",label,x,y\n0,a,1,2\n1,b,3,4\n")) == {"a": (1, 2), "b": (3, 4)}


def test_a_title_after_an_empty_line_begins_a_second_list(saved):
    file = saved("from,to,weight\na,b,0.3\nb,c,0.2\n\nFollow-up\na,c,0.1\n")
    with pytest.raises(ep.Error, match="holds 2 tables"):
        ep.read_model(file)
    assert ep.read_model(file, table=1).graph.lines == (("a", "b"), ("b", "c"))


@pytest.mark.parametrize(
    ("heading", "signs"), [("direction", "negative positive"), ("color", "red green")]
)
def test_positive_partial_correlations_may_have_their_signs_beside_them(saved, heading, signs):
    minus, plus = signs.split()
    text = f"from,to,pcor,{heading}\na,b,0.3,{minus}\nb,c,0.2,{plus}\n"
    with pytest.raises(ep.Error, match="put any signs before the weights"):
        ep.read_model(saved(text))
    assert ep.read_model(saved(text.replace("0.3", "-0.3"))).partial_correlation("a", "b") < 0


def test_partial_correlations_are_not_read_as_another_kind(saved):
    with pytest.raises(ep.Error, match="headed 'pcor'"):
        ep.read_model(saved("from,to,pcor\na,b,0.3\nb,c,0.2\n"), kind="correlation")


@pytest.mark.parametrize(
    "text", ["smoke: cancer, tar\ngene: cancer, tar\n", 'node,neighbors\na,"b, c"\nd,b\n']
)
def test_lists_of_neighbours_make_no_names(saved, text):
    with pytest.raises(ep.Error, match="one edge on each line"):
        ep.read_graph(saved(text), directed=False, header=text.startswith("node") or None)


def test_headed_ends_stand_whatever_is_beside_them(saved):
    for text in ("from,to,module\na,x,a\nb,z,b\n", "from,how,to\na,activates,x\nb,binds,z\n"):
        assert str(ep.read_graph(saved(text), directed=True)) == "a->x, b->z"


def test_a_lone_vertex_and_a_column_of_stars_are_ordinary(saved):
    assert len(ep.read_graph(saved("a,b\n\nz\nb,c\n")).vertices) == 4
    starred = "from,to,pcor,stars\na,b,.3,**\nb,c,.2,*\nc,d,.1,**\n"
    assert len(ep.read_model(saved(starred)).graph.lines) == 3


@pytest.mark.parametrize("title", ["FDR-adjusted q values", "Valores p", "P值", "相关系数"])
def test_a_title_may_tell_against_partial_correlations(saved, title):
    with pytest.raises(ep.Error, match="--kind"):
        ep.read_model(saved(f"{title}\n,a,b,c\na,0,0.01,0.2\nb,0.01,0,0.03\nc,0.2,0.03,0\n"))


def test_matrices_side_by_side_may_have_mended_headings(saved):
    file = saved(",a,b,a.1,b.1\na,0,0.1,0,0.5\nb,0.1,0,0.5,0\n")
    with pytest.raises(ep.Error, match="holds 2 tables"):
        ep.read_model(file)
    assert ep.read_model(file, table=2).partial_correlation("a", "b") == 0.5


def test_a_bullet_is_no_vertex(saved):
    with pytest.raises(ep.Error, match="adjacency list"):
        ep.read_graph(saved("rain:\n  - soil\n  - dust\ngrass:\n  - soil\n"))


def test_names_that_differ_only_in_case_are_refused_unless_they_are_symbols(saved):
    assert len(ep.read_model(saved("x,X,0.3\nx1,X1,0.2\n")).names) == 4
    with pytest.raises(ep.Error, match="both 'bp' and 'BP'"):
        ep.read_model(saved("age,bp,0.3\nBP,risk,0.2\n"))
    with pytest.raises(ep.Error, match="both 'body' and 'Body'"):
        files.read_groups(saved("bp,body\nbmi,Body\n"))


@pytest.mark.parametrize("title", ["Network", "My network", "Partial correlations"])
@pytest.mark.parametrize("dash", ["--", "–"])
def test_a_title_above_typed_weights(title, dash, saved):
    model = ep.read_model(saved(f"{title}\na {dash} b: 0.25\nb {dash} c: 0.5\n"))
    assert (model.names, model.partial_correlation("b", "c")) == (("a", "b", "c"), 0.5)


def test_a_title_of_one_word_may_tell_against_partial_correlations(saved):
    with pytest.raises(ep.Error, match="speaks of 'Correlations'"):
        ep.read_model(saved("Correlations\na -- b: 0.25\nb -- c: 0.5\n"))


@pytest.mark.parametrize("sign", [" -> ", ","])
def test_lists_under_comments_are_one_network_unless_they_share_an_edge(sign, saved):
    text = "# before\na|b\nb|c\n\n# after\nc|d\n".replace("|", sign)
    assert ep.read_graph(saved(text)).vertices == ("a", "b", "c", "d")
    with pytest.raises(ep.Error, match="'# before' and '# after' may head several"):
        ep.read_graph(saved(f"{text}a{sign}b\n"))


def test_a_dag_that_is_typed_path_by_path(saved):
    text = "# path through m\nx -> m -> y\n\n# path through m and k\nx -> m -> k -> y\n"
    assert len(ep.read_graph(saved(text)).arrows) == 4


def test_single_words_above_weights_may_name_groups(saved):
    with pytest.raises(ep.Error, match="'# summer' and '# winter' may head several"):
        ep.read_model(saved("# summer\na,b,.3\nb,c,.2\n\n# winter\na,c,.4\nc,d,.1\n"))


@pytest.mark.parametrize(
    "text",
    [
        "#####\n# Partial correlations\n#####\nfrom,to,pcor\na,b,.3\nb,c,.2\nc,d,.1\na,d,.1\n",
        "from,to,pcor,type\na,b,.3,within\nb,c,.2,within\nc,d,.1,between\na,d,.1,between\n",
        "# positive\na,b,.3\nb,c,.2\n\n# negative\nc,d,-.1\na,d,-.1\n",
        "from,to,pcor,label\na,b,.3,a\nb,c,.2,b\nc,d,.1,c\na,d,.1,a\n",
    ],
)
def test_banners_and_descriptions_leave_one_network(text, saved):
    assert len(ep.read_model(saved(text)).edges()) == 4


@pytest.mark.parametrize("heading", ["gene,partner1,partner2", "species,prey1,prey2"])
def test_an_adjacency_list_with_headings(heading, saved):
    with pytest.raises(ep.Error, match="as in an adjacency list"):
        ep.read_graph(saved(f"{heading}\nfox,hare,vole\nhare,grass,clover\nvole,grass,seeds\n"))


@pytest.mark.parametrize(("ends", "weight"), [("V1,V2", "NaN"), ("gdp,cpi", "missing")])
def test_a_first_edge_without_a_weight_is_no_header(ends, weight, saved):
    with pytest.raises(ep.Error, match=f"the weight '{weight}' on line 1"):
        ep.read_model(saved(f"{ends},{weight}\nV3,V4,0.2\nV4,V5,0.1\n"))


def test_a_melted_triangle_may_hold_any_kind(saved):
    path = saved("Var1,Var2,Freq\na,b,0.5\na,c,0.125\nb,c,0.25\n")
    with pytest.raises(ep.Error, match="--kind"):
        ep.read_model(path)
    assert ep.read_model(path, "correlation").correlation("a", "c") == 0.125


def test_what_the_vertices_have_is_reported(saved, caplog):
    with caplog.at_level("INFO", "exactpaths"):
        ep.read_graph(saved('dag { a [pos="1,2"] b [latent] a -> b }'))
    assert "'pos' and 'latent'" in caplog.text


def test_a_first_row_whose_last_word_comes_again_is_an_edge(saved):
    graph = ep.read_graph(saved("ATM,activation,TP53\nTP53,repression,BCL2\n"))
    assert str(graph) == "ATM->TP53, TP53->BCL2"
    with pytest.raises(ep.Error):
        ep.read_graph(saved("ATM,tags,TP53\nTP53,wakes,BAX\n"), directed=True)


@pytest.mark.parametrize("label", ["Total", "Number of arcs", "n"])
def test_a_count_under_the_edges_is_no_edge(saved, label):
    with pytest.warns(ep.Notice, match=f"skipped the counts of '{label}'"):
        graph = ep.read_graph(saved(f"cause,effect\na,b\nb,c\n{label},2\n"))
    assert str(graph) == "a->b, b->c"
    assert len(ep.read_graph(saved(f"cause,effect\na,b\nb,1\n{label},2\n")).arrows) == 3


@pytest.mark.parametrize("cell", ["a;b", '"a, b"', "a|b"])
def test_a_row_may_list_all_the_parents_of_a_child(saved, cell):
    graph = ep.read_graph(saved(f"node,parents\na,\nb,\nc,{cell}\nd,c\ne,\n"))
    assert set(graph.arrows) == {("a", "c"), ("b", "c"), ("c", "d")}
    assert set(graph.vertices) == set("abcde")


@pytest.mark.parametrize("signs", [("up", "down"), ("green", "red"), ("1", "-1")])
def test_a_column_may_repeat_the_signs_of_the_weights(saved, signs):
    text = "from,to,weight,effect\na,b,.3,{}\nb,c,{weight},{}\n"
    model = ep.read_model(saved(text.format(*signs, weight=-0.25)))
    assert model.partial_correlation("b", "c") == -0.25
    for unlike in (text.format(*signs, weight=0.25), text.format(*signs[::-1], weight=-0.25)):
        with pytest.raises(ep.Error, match="put any signs before the weights"):
            ep.read_model(saved(unlike))


def test_comments_may_head_the_networks_of_two_times(saved):
    text = "# {}\na b .3\nb c .2\n# {}\nc d .1\na d .2\n"
    for titles in (("before treatment", "after treatment"), ("Wave 1 (2019)", "Wave 2 (2021)")):
        with pytest.raises(ep.Error, match="may head several networks"):
            ep.read_model(saved(text.format(*titles)))
    assert len(ep.read_model(saved(text.format("strong links", "weak links"))).names) == 4
    assert len(ep.read_graph(saved("# wave 1\nx1 -> y1\n# wave 2\nx1 -> x2\n")).arrows) == 2


@pytest.mark.parametrize(
    "cell", ["age + sex", "age+sex", "age:sex", "age and sex", "age, and sex,"]
)
def test_several_parents_are_never_one_vertex(saved, cell):
    rows = f'outcome,predictors\nbmi,"{cell}"\nsbp,age\n'
    with pytest.raises(ep.Error, match="may be one vertex or several"):
        ep.read_graph(saved(rows))
    arrows = {("age", "bmi"), ("sex", "bmi"), ("age", "sbp")}
    assert set(ep.read_graph(saved(rows + "sex,\n")).arrows) == arrows


def test_a_parent_may_have_blanks_and_signs_in_its_name(saved):
    graph = ep.read_graph(saved("node,parents\nbp,heart rate\nil2,CD4+ cells\n"))
    assert graph.arrows == (("heart rate", "bp"), ("CD4+ cells", "il2"))


def test_a_status_may_tell_networks_apart(saved):
    rows = "a,b,.3,x\nb,c,.2,x\na,c,-.4,y\nc,d,.1,y\n"
    with pytest.raises(ep.Error, match="'status' may tell which rows"):
        ep.read_model(saved(f"from,to,pcor,status\n{rows}"))
    assert len(ep.read_model(saved(f"from,to,pcor,edge type\n{rows}")).graph.lines) == 4


def test_weights_headed_sample_are_no_groups(saved):
    with pytest.raises(ep.Error, match="name their column with --weight"):
        ep.read_model(saved("node1,node2,sample,sd\na,b,0.3,0.05\nb,c,0.2,0.04\n"))


def test_lavaan_lists_variances_among_the_edges(saved):
    text = "lhs,op,rhs\nc,~,a\nc,~,b\nc,~~,c\nd,~~,d\n"
    assert str(ep.read_graph(saved(text))) == "a->c, b->c, d"
    with pytest.raises(ep.Error, match="'a' ~~ 'b' is neither"):
        ep.read_graph(saved(text + "a,~~,b\n"))


def test_neighbours_after_a_tab_are_no_vertex(saved):
    with pytest.raises(ep.Error, match="'b d' may be a list of neighbours"):
        ep.read_graph(saved("a\tb d\nb\tc\nc\td\n"), header=False)


def test_a_signed_matrix_may_be_lines(saved):
    path = saved(",a,b,c\na,0,1,0\nb,1,0,-1\nc,0,-1,0\n")
    with pytest.raises(ep.Error, match=r"<->.*--undirected"):
        ep.read_graph(path)
    assert str(ep.read_graph(path, directed=False)) == "a--b, b--c"


def test_semicolons_within_cells_are_no_separator(saved):
    graph = ep.read_graph(saved("node,parents\na,\nb,\nc,a;b\nd,a;c\ne,d;c\n"))
    assert {u + v for u, v in graph.arrows} == {"ac", "bc", "ad", "cd", "de", "ce"}


def test_blanks_never_part_two_parents(saved):
    assert (
        len(ep.read_graph(saved("parent,children\nsleep,sleep quality\nwork,sleep\n")).arrows) == 2
    )
    with pytest.raises(ep.Error, match="'work stress' may be one vertex or several"):
        ep.read_graph(saved("variable,parents\nstress,work\nburnout,work stress\n"))


@pytest.mark.parametrize("nothing", ["None", "NA", "NULL"])
def test_no_parent_is_no_common_cause(saved, nothing):
    with pytest.raises(ep.Error, match="may stand for no vertex"):
        ep.read_graph(saved(f"node,parents\na,{nothing}\nb,{nothing}\nc,a;b\n"))


def test_groups_may_be_numbered_with_decimals(saved):
    with pytest.raises(ep.Error, match="'wave' may tell which rows"):
        ep.read_model(saved("node1,node2,pcor,wave\na,b,0.4,1.0\nb,c,0.3,2.0\n"))
