"""From files to batches, with a folder for each family of formats."""
