"""Looking closely: the very same sheet, and laid and chain lines."""
