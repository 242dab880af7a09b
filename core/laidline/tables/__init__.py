"""Spreadsheets to rows of text and back, and what that text means."""
