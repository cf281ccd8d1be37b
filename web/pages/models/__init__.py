"""The models page, where the owner imports, moderates and shares."""
