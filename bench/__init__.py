"""Tools for those who work on Xiawen: fitting its weights, and measuring it. They are not installed."""
