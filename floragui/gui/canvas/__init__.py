"""Shows a photo with its boxes, and signals the edits that are asked for. `view.Canvas` hands mouse events
to `mouse`, which starts one of the `gestures`. `scene` caches the picture, with its boxes or
`dots`; `overlay` is drawn over it.
"""
