"""Learners: arrays in, arrays out. They know nothing of files or Spark."""
