"""The SQLite files in a project's `.floragui` folder, each a versioned `Database`.

`State` holds what people decided, and is backed up. A `Cache` holds what can be read again from other files.
"""
