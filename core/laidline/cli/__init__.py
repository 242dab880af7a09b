"""The `laidline` command."""
