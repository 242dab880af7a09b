-- The built-in `combined` fits itself to a collection on first use. A fit of format 1 holds the
-- relief of its day, which another tone curve misleads, so it is made afresh. A model that a user
-- has named has no home, and stays as it is.
DELETE FROM models WHERE name = 'combined' AND home IS NOT NULL;
