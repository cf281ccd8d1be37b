"""Plain counts, arranged for people who want to see how a model works. Nothing here reads anybody's messages."""
