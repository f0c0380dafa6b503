"""All work off the window's thread. Each piece is a `jobs.Job`: a thread, a pool, or a worker `process`.
Its outcome arrives as a signal, its failure is logged, and `stop_all_jobs` ends it with the project.
"""
