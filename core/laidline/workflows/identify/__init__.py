"""Say which paper a print is on, test claims about it, and keep the examination."""
