"""What makes the weights that are ours."""
