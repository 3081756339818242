"""What a recovery from a model rests on."""

from exactpaths.weights.base import ModelBase, scope_of

OF_A_MODEL = "The guarantees hold only if the model's graph is the true one."


def with_condition(caveat: str, model: ModelBase) -> str:
    """The caveat, after a sentence on anything that the model was given or set."""
    condition = scope_of(model, None).condition
    return f"These are the independences{condition}. {caveat}" if condition else caveat
