"""Ways to run a vision transformer's blocks on a CPU, and the choice between them."""
