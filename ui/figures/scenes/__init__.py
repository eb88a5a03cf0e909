"""What the figures are drawn from. `base.py` suits any model, and the others add what one kind has."""
