"""Widgets for looking at a whole collection."""
