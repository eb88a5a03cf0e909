"""All that the app knows about one visitor."""
