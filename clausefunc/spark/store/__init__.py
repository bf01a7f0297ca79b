"""A warehouse as Delta tables: opening, migrating, mending, erasing and compacting it."""
