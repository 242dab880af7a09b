"""One file a page. Each has a `show` that takes the acting person's context."""
