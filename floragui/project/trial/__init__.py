"""What is known about the trial besides the boxes: where each photo was taken, and what on it counts.

The `layout` is read from the user's sheet. `frames`, `settings` and the audit's `sample` are stored state.
`splits` keeps photos of one plot, or with one of the same `origins`, on the same side of a training split.
"""
