"""The parts of the Map page that Python draws, or tells the browser of."""
