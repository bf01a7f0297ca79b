"""Training the sentence splitter, which itself works in `reading.text`."""
