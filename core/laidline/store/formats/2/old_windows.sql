-- Format 1 read some kinds of file wrongly. These are its windows, those in the bin too, until
-- each has been held against its original. `fault` says why that could not be done.
CREATE TABLE old_windows AS
SELECT DISTINCT window_key, NULL::TEXT AS fault FROM (
    SELECT window_key FROM samples
    UNION ALL
    SELECT unnest(regexp_extract_all(body, '"([0-9a-f]{32})"', 1)) FROM bin
);
