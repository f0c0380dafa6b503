"""Statistics on arrays, with no files. `matching` and `metrics` score a detector as COCO does. `design`,
`density` and `treatments` go from counts to a trial's estimates, and `audit` corrects them by a sample.
"""
