"""Statistics on arrays, with no files. `matching` and `metrics` score a detector as COCO does. `trial` goes
from counts to densities and tests, and `estimate` corrects a model's counts for it by a person's reviews.
"""
