"""A person's boxes, which live in label files and nowhere else.

`read` gives one photo's labels and `index` a whole project's, through a cache. `save` and `fixes` change
only the records that differ (`patch`), refuse if another program wrote first, and keep `history`.
"""
