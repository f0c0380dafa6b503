"""Commands that read or change label files."""
