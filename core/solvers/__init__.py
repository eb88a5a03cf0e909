"""The ways to a minimum, and the record of a run."""
