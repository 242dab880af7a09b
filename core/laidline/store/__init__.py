"""All SQL, and every path in the workspace."""
