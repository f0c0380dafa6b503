"""Commands that count and score."""
