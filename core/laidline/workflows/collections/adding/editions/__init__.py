"""Read an edition of another lab's pack into the plan of an import."""
