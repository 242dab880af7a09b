-- A model can be renamed and binned, so it needs a key that is not its name. While it is in the
-- bin, `default_of` holds the collections whose default it was.
CREATE OR REPLACE TABLE models AS
SELECT
    name, home, card, weights,
    row_number() OVER (ORDER BY rowid) AS key,
    []::TEXT[] AS former_names,
    false AS binned,
    []::BIGINT[] AS default_of
FROM models ORDER BY rowid;
