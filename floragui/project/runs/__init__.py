"""What models found. A `run` keeps it as the model gave it, `store` says which run counts, and `predictions`
lays the project's thresholds and class names over one. Nothing here is ever a label.
"""
