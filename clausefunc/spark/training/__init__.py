"""Training and experiments as Spark jobs."""
