"""Values and geometry that every layer shares: boxes, frames, tiles, NMS, errors and progress.
Nothing here reads a file, or imports Qt or torch.
"""
