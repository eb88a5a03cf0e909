"""Model, strategy and algorithm, with this run's numbers, and the code that does it."""
