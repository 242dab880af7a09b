"""Widgets for a search, its finding and its report."""
