"""The design matrix, and the bases that the exact solvers work in."""
