"""All that a browser needs to show a panel as a wall of pictures."""
