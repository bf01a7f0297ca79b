"""What a warehouse is and what a night has to do, as far as that needs no Spark."""
