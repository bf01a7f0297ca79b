"""One token a line, as the CoNLL tasks have it."""
