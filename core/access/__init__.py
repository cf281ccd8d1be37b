"""Who may come in, and how much a visitor may store. These are the rules: the store keeps the records."""
