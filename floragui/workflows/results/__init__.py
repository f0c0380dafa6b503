"""From boxes to figures. A `Study` holds what people did, and `RunScores` what a model found. Neither is ever
changed, so any thread may read them. `Counts` joins the two, and corrects the model's counts by the
`reviews`. `review_order` and `review_progress` guide those. Evaluations start from the same two values.
"""
