"""Losses, the solvers that minimise them, and the record of a run."""
