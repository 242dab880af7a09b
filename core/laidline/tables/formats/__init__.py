"""One reader for each kind of spreadsheet file. Each gives sheets of text cells."""
