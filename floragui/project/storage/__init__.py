"""The SQLite files in a project's `.floragui` folder, each a versioned `Database` that knows if it is whole.

`State` holds what people decided, in a `StateFile` and in a copy of it. A `Cache` holds what can be read
again from other files.
"""
