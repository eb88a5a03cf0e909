"""From settings to data sets, runs and comparisons."""
