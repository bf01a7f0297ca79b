"""A pretrained encoder with a small trained adapter: the accurate model, and the teacher."""
