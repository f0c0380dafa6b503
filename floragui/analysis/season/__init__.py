"""A density or a share over the visits of a season, on arrays.

`curves` fits a curve to each row of a table. `season` fits one to every plot, and takes its 50% date, peak
and rate as that plot's result, so that treatments are compared on them as on any other figure. The curve
through a treatment's means says whether the visits support those at all, and gives the `forecast`.
`trial` joins all that to a trial's design.
"""
