"""The header's controls. They choose a model, run it in a worker, and match its classes."""
