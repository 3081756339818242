"""Small valid inputs, one for each way of writing that a reader knows."""

TERMS = [
    "Sigma[0, 2] * IF({0, 1}) - 1.5e-3",
    'corr(Sigma)["a", "b"] ** 2 / weight([0, 1, 2])',
    "sum(weight(pi) for pi in paths(0, 2) if size(V) > 1)",
    "prod(partial(K)[u, v] for u, v in edges([0, 1])) + det(given(Sigma, {1})[~{1}])",
]
LISTS = ["a--b, b->c, d", "a <- b; c → d\ne—f--g", "cycle:5", "grid:3x4", "complete:4", "star:3"]
MATRICES = [
    '"","a","b","c"\n"a",0,0.3,0\n"b",0.3,0,-0.25\n"c",0,-0.25,0\n',
    "# a b c\n2.0e+00 -1.0e+00 0\n-1.0e+00 3 3/8\n0 3/8 1\n",
    "Table 1\n;a;b;c\na;1;0,5;0\nb;;1;0,25\nc;;;1\n\nNote. Made up.\n",
    "Variable\tM\t1\t2\n1. worry\t3.1\t—\n2. low mood\t2.5\t.45***\t—\n3. rest\t1\t−.21\t.1\n",
    "  [,1] [,2]\n[1,] 1 0.5\n[2,] 0.5 1\n",
    "  a b\na 1 .1\nb .1 1\nc 0 .2\n  c\na 0\nb .2\nc 1\n",
    "| | a | b |\n|---|---|---|\n| a | 1 | .5 |\n| b | .5 | 1 |\n",
    "a,b\n1,0.5,a\n0.5,1,b\n",
    "0,1,0\n0,0,1\n0,0,0\n",
    ",a,b\nb,.1\nc,.2,.3\n",
]
EDGES = [
    "from,to,weight\na,b,0.3\nb,c,-0.2\nd\n",
    '"node1" "node2" "pcor"\n"1" "a" "b" 0.3\n"2" "b" "c" 0.1\n',
    "0 1 {'weight': 0.25}\n1 2 {'weight': -0.5}\n",
    "Source;Target;Type;Weight\na;b;Undirected;0,5\nb;c;Directed;0,25\n",
    "a,->,b\nb,--,c\n",
    "# parent child\na b\nb c\n",
]
DATA = [
    '"","a","b"\n"1",1.5,2\n"2",0.5,-1\n"3",2,7\n"4",-3,1\n',
    "Scores\nid;x;y\n1;1,5;2\n2;0,5;1\n3;2;7\n4;1;1\nTotal;5;11\n",
    "1 2 0 1\n3 1 1 5\n4 4 2 2\n0 1 7 3\n2 2 1 9\n5 0 3 3\n",
    "country,2001,2002\nNA,1e3,TRUE\nChad,NA,FALSE\nPeru,3/8,TRUE\nMali,2,TRUE\n",
]
GRAPHML = [
    f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="weight" attr.type="double"/>
<key id="k" for="edge" attr.name="kind" attr.type="string"/>
<key id="n" for="node" attr.name="name" attr.type="string"/>
<graph edgedefault="{kind}">
<node id="0"><data key="n">a</data></node>
<node id="1"><data key="n">b</data></node>
<node id="2"><data key="n">c</data></node>
<edge source="0" target="1"><data key="w">0.3</data><data key="k">line</data></edge>
<edge source="1" target="2"><data key="w">-0.2</data></edge>
</graph></graphml>"""
    for kind in ("undirected", "directed")
]
GRAPH6 = ["DQc\n", ">>graph6<<A_\nBw\r\n\nC~\n", "~??~" + "?" * 326, "?\n", "~~?????A_"]

FORMATS = [
    'dag {\na [exposure,pos="0.2,0.2"]\na -> {b c}\nd <- b\n}',
    'graph G { edge [weight=0.3]; a -- "b c"; subgraph { d -- a [dir=none] } }',
    "Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> b\n2. b --- c\n",
    'graph [ node [ id 0 label "a" ] node [ id 1 label "b" ] edge [ source 0 target 1 value .3 ] ]',
]
