"""Collect judgements, and learn models from them or from the images."""
