"""The JSON API. The `blueprint` of every module here is registered."""
