from random import Random

import pytest
import sympy

import exactpaths as ep
from exactpaths.instances.chain_graphs import random_chain_graph
from exactpaths.recovery import chain_model, independent
from exactpaths.recovery.gaussian import CHILDREN
from exactpaths.theorems.chain_graphs.cases import every_question


def test_the_covariance_is_that_of_the_factorisation():
    model = chain_model("u->p--q<-v", symbolic=True)
    Sigma = sympy.Matrix(model.covariance().tolist())
    values = {"k_u_u": 2, "k_p_p": 5, "k_q_q": 7, "k_v_v": 3, "k_p_q": -4, "l_p_u": 6, "l_q_v": -8}
    Q = sympy.Matrix([[2, 0, 0, 0], [0, 5, -4, 0], [0, -4, 7, 0], [0, 0, 0, 3]])
    L = sympy.Matrix([[0, 0, 0, 0], [6, 0, 0, 0], [0, 0, 0, -8], [0, 0, 0, 0]])
    numbers = Sigma.subs({symbol: values[symbol.name] for symbol in Sigma.free_symbols})
    assert numbers == (Q + L).inv() * Q * (Q + L).inv().T


@pytest.mark.parametrize(("size", "symbolic"), [(4, True), (6, False)])
def test_independence_is_separation(size, symbolic):
    random = Random(0)
    for _ in range(8):
        graph = random_chain_graph(size, 0.5, random)
        model = chain_model(graph, symbolic=symbolic)
        for x, y, S in every_question(size):
            assert independent(model, [x], [y], S) == graph.separated([x], [y], S)
        assert independent(model, [0, 1], [2, 3]) == graph.separated([0, 1], [2, 3])


def test_the_same_seed_gives_the_same_model():
    one, same, other = (chain_model("a->b", seed).covariance("a", "b") for seed in (1, 1, 2))
    assert one == same != other


def test_the_size_of_a_component_with_parents():
    def graph(size):
        return ep.Graph(arrows=[(parent, 0) for parent in range(1, size)])

    assert len(chain_model(graph(300)).names) == 300
    with pytest.raises(ep.TooLarge):
        chain_model(graph(301))


def test_refusals():
    with pytest.raises(ep.Error, match="not a Model"):
        independent("a--b", ["a"], ["b"])
    with pytest.raises(ep.Error, match="overlap"):
        independent(chain_model("a--b"), ["a"], ["b"], ["a"])
    with pytest.raises(ep.Error, match="needs numbers"):
        ep.recover(chain_model("a->b", symbolic=True))


def test_the_limit_on_a_component_with_parents(both_sides):
    both_sides(CHILDREN, 4, lambda: chain_model("a->c, b->d, c--d"))
