"""Estimating a query from samples: forward, rejection, likelihood weighting and Gibbs."""
