"""What a warehouse is, as far as that needs no Spark."""
