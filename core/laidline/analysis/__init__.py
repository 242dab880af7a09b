"""What distances say about a collection. Arrays in, arrays out."""
