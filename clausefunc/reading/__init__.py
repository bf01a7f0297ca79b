"""From files to batches, with a folder for each family of formats.

`paths` lists the files, and `files` is the way in. `unpacking` takes off compression and zips,
and picks a reader from `formats`. That reader scans the file into the `blocks` that a parser turns
into a batch.
"""
