"""One module for each command, named as the command is typed, with `_` for `-`.

`cli/main.py` finds them by listing this package, and runs the module's `command`.
"""
