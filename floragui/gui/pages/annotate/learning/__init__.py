"""The window's side of learning: its worker, the first minute's bar, and the line that shows the gain."""
