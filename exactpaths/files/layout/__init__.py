"""Finding where the names and the values stand among the cells of a sheet."""
