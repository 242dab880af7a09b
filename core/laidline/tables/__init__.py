"""Spreadsheets to rows of text, and back."""
