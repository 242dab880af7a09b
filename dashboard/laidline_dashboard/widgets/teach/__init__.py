"""Widgets for judging and learning."""
