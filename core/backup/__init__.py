"""Everything in one file, and back. docs/backup.md describes both."""
