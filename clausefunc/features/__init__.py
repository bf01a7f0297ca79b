"""What the learners see of a batch."""
