"""Classifying documents: their words, two Naive Bayes models, and a linear classifier."""
