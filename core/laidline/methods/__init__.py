"""Windows to vectors, and vectors to distances. One method a file."""
