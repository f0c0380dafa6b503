"""What is known about the trial besides the boxes: where each photo was taken, and what on it counts.

The `layout` is read from the user's sheet. `frames`, `settings`, the `review_order` and `blind_counts` are
stored state. `splits` keeps photos of one plot, or with the same `origins`, on one side of a training split.
"""
