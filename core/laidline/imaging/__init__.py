"""Image files to grey arrays, windows and pictures for the screen."""
