"""Results made presentable, without Qt.

A `Table` or a `Chart` describes its content once, and the window, the terminal, the HTML report and saved
files each draw it. `count_*`, `evaluate_*` and `review_views` make them from the workflows' results.
"""
