"""From boxes to figures. A `Study` holds what people did, and `RunScores` what a model found. Neither is ever
changed, so any thread may read them. `Counts` joins the two; audits and evaluations start from them too.
"""
