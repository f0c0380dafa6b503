"""Results made presentable, without Qt.

A `Table` or a `Chart` describes its content once, and the window, the terminal, the HTML report and saved
files each draw it. The other modules make them from the workflows' results. `figure` draws charts for
print, and `article` writes the report.
"""
