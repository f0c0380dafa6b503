"""Keys and menu entries, by subject. Each hands one of the editor's edits to the desk."""
