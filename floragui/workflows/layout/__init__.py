"""Fills in the trial layout as a draft, which becomes `layout.csv` only when it is saved."""
