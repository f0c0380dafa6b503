"""Commands that run, train or list models."""
