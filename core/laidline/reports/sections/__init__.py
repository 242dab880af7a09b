"""What a report says. A section is a function from a finding or an examination to blocks."""
