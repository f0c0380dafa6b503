"""What models found. `store` keeps each run as the model gave it, and `predictions` lays the project's
thresholds and class names over one. Nothing here is ever a label.
"""
