"""What the owner does with a whole model: moderating, rebuilding and exporting it, and the starter text."""
