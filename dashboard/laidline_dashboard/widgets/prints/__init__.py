"""The parts of a print's page."""
