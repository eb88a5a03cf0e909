"""Every setting, and its spelling in links and lessons."""
