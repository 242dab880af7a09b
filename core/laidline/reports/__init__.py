"""What an examination found, and the documents that set it out."""
