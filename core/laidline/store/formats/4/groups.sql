-- The groups of a collection's prints after each change. The highest revision holds, and the others
-- are there for Undo. `store/group_migration.py` fills it from `group_changes`, and drops that.
CREATE TABLE saved_groups (collection BIGINT, revision BIGINT, body TEXT);
