"""Gold against predicted: outcomes, their counts, and measures from counts."""
