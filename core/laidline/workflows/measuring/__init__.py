"""Methods, captures, cached vectors, and the one ranking that everything uses."""
