"""The shell around the pages. `launch` opens the `window`, which shows `welcome` or one `project_view`.
The `menus` join the window's commands with those of the page in front.
"""
