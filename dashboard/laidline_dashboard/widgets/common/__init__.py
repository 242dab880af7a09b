"""Widgets that pages of every kind use."""
