"""The sums behind the skip-gram inspector and the model explorer."""
