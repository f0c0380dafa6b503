"""One estimate from a model's counts and a person's reviews, on arrays.

`correction` predicts what a person would count on the photos that nobody reviewed, and gives many plausible
sets of those counts. `support` says for which groups the reviews allow that at all. An analysis is then run
on every set, and `trial/pooling.py` adds the spread of its answers to its own error. So an analysis knows
nothing of models or reviews, and with every photo reviewed it is the plain one.

`order` chooses the photos to review, `stopping` says when there are enough, and `review_check` measures the
reviewer.
"""
