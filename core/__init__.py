"""The model and its storage. Nothing here knows of Flask."""
