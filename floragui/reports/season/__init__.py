"""A season's curves and shares as tables, charts and words."""
