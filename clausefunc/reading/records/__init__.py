"""Files of records, each of which holds a text."""
