"""From tagged batches to rows, and the definition of every column."""
