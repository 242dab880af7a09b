"""One user task a file. The only layer that joins storage to computation."""
