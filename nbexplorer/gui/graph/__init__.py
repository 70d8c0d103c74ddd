"""Painting a graph, for every place that shows one."""
