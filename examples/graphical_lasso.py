"""From raw data, through scikit-learn's graphical lasso, to the paths behind a correlation.

The data are simulated, so the estimated weights can be set beside the true ones.
"""

import networkx as nx
import numpy as np
from sklearn.covariance import GraphicalLasso

import exactpaths as ep

network = nx.Graph()
network.add_weighted_edges_from(
    [
        ("stress", "worry", 0.4),
        ("stress", "exercise", -0.25),
        ("worry", "insomnia", 0.35),
        ("worry", "low mood", 0.3),
        ("insomnia", "fatigue", 0.4),
        ("low mood", "fatigue", 0.2),
        ("exercise", "fatigue", -0.25),
        ("caffeine", "insomnia", 0.25),
    ]
)
truth = ep.Model.from_partial_correlations(network)
correlations = np.array(truth.correlation())
data = np.random.default_rng(0).multivariate_normal(np.zeros(len(network)), correlations, 5000)

lasso = GraphicalLasso(alpha=0.05).fit(data / data.std(axis=0))
shrunk = ep.Model.from_precision(lasso.precision_, truth.names, zero_below="0.05")
# The penalty shrinks every edge. Fitting the selected graph to the data takes that bias out.
refitted = ep.Model.from_data(data, shrunk.graph, truth.names)

for title, model in {"Truth": truth, "Graphical lasso": shrunk, "Refitted": refitted}.items():
    found = model.decompose("stress", "fatigue", "correlation", top=3)
    print(f"{title}, with {len(model.edges())} edges\n{found}\n")
ep.plots.save(ep.plots.paths(found), "stress_and_fatigue.png")
