"""The page that every model is shown on."""
