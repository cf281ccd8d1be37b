"""The pages. The `blueprint` of every module here is registered."""
