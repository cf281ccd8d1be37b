"""The pages that show how a model works: the inspector, the explorer and "Why?"."""
