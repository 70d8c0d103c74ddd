"""Internal. The window. It computes no probabilities: it draws what the core returns."""
