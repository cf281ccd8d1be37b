"""One suggestion from start to end, and what is built on it. Begin reading at suggest.py."""
