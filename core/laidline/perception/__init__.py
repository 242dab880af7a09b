"""Learning how people see texture, after Lou and others (2016)."""
