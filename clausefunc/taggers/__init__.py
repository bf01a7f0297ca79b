"""Features, a learner and decoding for each task, and the models that they store."""
