"""What a reader accepts. Each limit is far above real input and keeps memory bounded."""

MAX_RECORD_CHARS = 16_000_000  # a line, a record, a tree, or text without a sentence end
MAX_TOKEN_CHARS = 100_000
MAX_DEPTH = 5_000
MAX_REJECTED_SHARE = 0.25  # of the input, before a job counts as failed
