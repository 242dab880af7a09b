"""Add images and a catalogue: find the files, plan what would change, then write it."""
