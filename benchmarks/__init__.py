import os

# Only the benchmark of learning may have the window train.
os.environ.setdefault("FLORAGUI_LEARN", "0")
