"""Models as classifiers of held-out cases: folds, metrics, costs and tuning, for counts and for text."""
