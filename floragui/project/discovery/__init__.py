"""Finds out what a folder holds, opening as few files as it can.

`listing` walks it, `pairing` gives each photo its label file, and `strays` explains the files left over,
among them each `collection` that labels many photos. A file is known by its key, its path in the folder.
"""
