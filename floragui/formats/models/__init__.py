"""What a model file says about itself, read and checked without torch."""
