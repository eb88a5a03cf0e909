"""One file for each model page."""
