"""Simulated papers."""
