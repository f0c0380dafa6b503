"""The Python face: the main commands as functions, which `floragui/__init__.py` makes public.

Each function checks its arguments, calls the workflows and returns a `Result`, which knows its own text
and JSON. The command of the same name calls the function and prints that, so the two cannot differ.
"""
