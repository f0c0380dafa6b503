"""The command line: it parses options, shows progress and prints, and holds no rules.

Each module of `commands/` is one command, and imports its work only when it runs, which keeps `--help`
quick. Commands that the Python API also offers call it. The window starts the same commands as workers.
"""
