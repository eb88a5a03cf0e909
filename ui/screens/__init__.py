"""What each script in `pages/` shows."""
