"""The two papers' own systems."""
