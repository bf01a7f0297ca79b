"""Networks that bracket a sentence: the parsers, and the clause finder."""
