"""From counts to suggestions. Nothing here knows of Redis. docs/ranking.md gives the method."""
