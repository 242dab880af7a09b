"""Widgets for looking after a workspace."""
