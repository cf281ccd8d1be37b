"""The ways in: pages, the JSON API and commands."""
