-- The laid and chain lines that are kept of an image, as JSON. They go by its content, so they
-- follow it through every change to its record, and never outlive the image itself.
CREATE TABLE sheet_lines (collection BIGINT, sha256 TEXT, body TEXT);
