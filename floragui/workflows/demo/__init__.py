"""Draws a small trial from a seed, labels some of its photos, and pre-annotates it."""
