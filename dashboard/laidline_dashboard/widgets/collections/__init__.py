"""Widgets for adding to a collection and setting it up."""
