"""A collection in one file, to pass to another lab. `docs/sharing.md` gives the format."""
