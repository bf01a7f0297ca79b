"""From rows to what people and programs read, a file for each format."""
