"""Each label format is one module, which ends in a `LabelFormat` that is listed in `registry`.

Other code asks that value what the format can do, and never tests a name or a suffix.
"""
