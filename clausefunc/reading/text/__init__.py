"""Plain text: its sentences and tokens."""
