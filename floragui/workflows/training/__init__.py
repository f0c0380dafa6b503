"""Chooses the photos to learn from and to validate on, and hands them to the engine's loop."""
