"""Jobs around the editor that look at, or change, more than the photo on screen. Those that only read may run
on a thread; those that take an `Editor` run on its thread, and make one undo step.
"""
