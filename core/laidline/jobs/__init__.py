"""A workflow in a child process, which outlives the page that started it."""
