-- Whether a record's id is its own is now said by the record, no longer by its collection.
ALTER TABLE records ADD COLUMN id_from_file BOOLEAN DEFAULT false;
UPDATE records SET id_from_file = true
WHERE claims <> '[]' AND collection IN (
    SELECT key FROM collections WHERE coalesce(json_extract_string(body, '$.columns.id'), '') = ''
);

-- An import is committed in steps. Each holds the rows as they were before it and after it.
CREATE TABLE imports (
    collection BIGINT, key BIGINT, job TEXT, label TEXT, who TEXT, time TEXT, undone BOOLEAN
);
CREATE TABLE import_steps (collection BIGINT, import_key BIGINT, key BIGINT, body TEXT);

-- What each spreadsheet said about each record.
CREATE TABLE statements (
    collection BIGINT, import_key BIGINT, sheet TEXT, record TEXT, origin TEXT, cells TEXT,
    files TEXT, own_number TEXT
);
-- Format 1 kept only the spreadsheets' names. Each is taken to have said what the records hold.
INSERT INTO statements
SELECT collection, 0, sheet, id, '', fields, to_json(json_extract_string(claims, '$[*][0]')), ''
FROM records JOIN (
    SELECT DISTINCT collection, regexp_extract(what, '^Imported \S+ records? from (.+)$', 1) AS sheet
    FROM history
) USING (collection)
WHERE sheet <> '' AND claims <> '[]';
