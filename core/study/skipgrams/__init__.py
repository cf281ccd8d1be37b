"""k-skip-n-grams: n tokens in order, with at most k skipped in total. None of this needs a model."""
