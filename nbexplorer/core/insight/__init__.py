"""Where each model is wrong: fit, dependence, evidence, simulation and validation."""
