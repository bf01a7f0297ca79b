"""Formats whose text must be extracted. Each has a function from a file's bytes to paragraphs.

Those functions run in the process of `reading.confined`, which starts quickly because their
modules import nothing heavy.
"""
