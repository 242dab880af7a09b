"""Add to a collection, edit it, delete from it, and take it out again."""
