"""The window. `app` holds one `Workspace` and the `pages`, which call workflows and keep no rule."""
