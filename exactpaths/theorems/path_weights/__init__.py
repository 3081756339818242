"""Path weights in concentration graphs.

Every assertion of Roverato and Castelo, *Path Weights in Concentration Graphs*, that is not a
definition. One that is false as printed is kept as printed, beside its corrected form.
"""

from exactpaths.theorems.path_weights import (
    background,
    bounds,
    covariance_weights,
    dietary_networks,
    general_weights,
    inflated_correlations,
    inflation_factors,
)

CLAIMS = (
    *background.CLAIMS,
    *inflation_factors.CLAIMS,
    *inflated_correlations.CLAIMS,
    *covariance_weights.CLAIMS,
    *general_weights.CLAIMS,
    *bounds.CLAIMS,
    *dietary_networks.CLAIMS,
)
