"""What is minimised: a loss on each row, a penalty on the weights, and the problem that joins them."""
