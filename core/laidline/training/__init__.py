"""Fitting the triplet network."""
