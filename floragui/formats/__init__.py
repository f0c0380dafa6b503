"""Turns files into values and back: labels, photos, tables and models. Nothing here knows of a project.

Bad input raises `files.BadFile`, and a user's file is only ever replaced by `files.write_atomically`.
"""
