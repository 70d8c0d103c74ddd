"""Statistics of the data and the models: fit, cross-tabs, groups, evidence and simulation."""
