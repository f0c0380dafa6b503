"""Trains a network. `start` builds it, `examples` and `augment` feed it, and `learner` takes one step.
`loop` spends the budget, validates and saves checkpoints. `calibration` then tries the result in int8.
"""
