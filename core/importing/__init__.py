"""From files to a model's sentences, and back out: the one importer behind the page and the command line."""
