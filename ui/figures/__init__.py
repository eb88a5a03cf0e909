"""Pure functions: results in, Plotly figure data out."""
