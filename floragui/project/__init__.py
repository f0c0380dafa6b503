"""A folder of photos, opened where it lies. People's boxes stay in its label files, and all else is kept in
`.floragui/`. `discovery` pairs files with photos, `labels` reads and writes them, `runs` holds what models
found, `trial` what the user said of the study, and `editing` lays them all over each other.
"""
