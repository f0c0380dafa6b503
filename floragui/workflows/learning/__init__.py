"""Learning while a person labels.

A worker runs the `loop`. Each finished photo or quadrant is one of its `lessons`, and each round of learning
makes a new state: a model file, with a run that holds its boxes on the next few photos. `judging` decides
which state suggests, on lessons that it has not learnt yet. The `journal` holds all that outlives the worker.

The window's side needs no torch. `suggester` gives each photo its suggestions, `effort` tallies the edits,
and `counting` turns the best state into a model that counts the study. Until then no result moves.
"""
