"""From a table of indicators to a consensus network, its effects and its path weights.

The table is simulated. Its columns are named after Sustainable Development Goal indicators.
"""

from pathlib import Path

import exactpaths as ep

table = ep.read_data(Path(__file__).with_name("indicators.csv"))
learned = ep.learn(table, bootstrap=200, seed=0)
print(f"On the whole table: {len(learned.arcs)} arcs, with the score {learned.score:.3f}.\n")
print(learned.consensus, end="\n\n")

network = learned.consensus.network
print(f"Total effect of 8.1.1 on 15.a.1: {network.total_effect('8.1.1', '15.a.1'):.4f}")
print(f"Direct effect: {network.direct_effect('8.1.1', '15.a.1'):.4f}\n")

# One correlation in two ways: over the treks of the DAG, and over the paths of its moral graph.
print(network.treks("15.a.1", "3.2.1", "correlation"), end="\n\n")
print(network.decompose("15.a.1", "3.2.1", "correlation", top=5))
