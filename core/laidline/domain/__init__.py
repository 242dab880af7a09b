"""The product's words as immutable values, with their rules. No files and no SQL."""
