"""The file of each print: what is claimed and measured, and what people add to it."""
