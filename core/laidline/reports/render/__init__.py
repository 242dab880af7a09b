"""Set a document as PDF or as Word. Nothing here decides what a report says."""
