-- A record is known by a key, and its id is a label. `store/key_migration.py` gives keys to the
-- records in the bin and in imports' steps, and puts keys in place of ids in the other tables.
ALTER TABLE records ADD COLUMN key TEXT;
ALTER TABLE records ADD COLUMN merged_keys TEXT[] DEFAULT [];
ALTER TABLE records ADD COLUMN received TEXT DEFAULT 'null';
-- The same in every copy of the workspace, so that packs of a read-only one agree.
-- Two labs may hold other papers at one place under one id, so more than those goes in.
UPDATE records SET key = md5(concat_ws(' ', collection, position, id, fields, (
    SELECT max(series) FROM received_editions WHERE collection = records.collection
)));

-- The ids stay beside the keys, to say what a record that is gone was called.
ALTER TABLE history ADD COLUMN record_key TEXT;
ALTER TABLE judgements ADD COLUMN a_key TEXT;
ALTER TABLE judgements ADD COLUMN b_key TEXT;
