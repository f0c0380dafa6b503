"""Correcting boxes, without Qt. A `Snapshot` is all that a person can change about a photo, `suggestions`
lays a model's boxes under it, and each of the `edits` makes the next snapshot from what is shown. The
`Editor` keeps those as undo steps, has each photo's `Document` save them, and tells listeners what changed.
It also holds the `runs_in_use`, from which the suggestions come.
"""
