-- The random name that all the packs of one collection share.
CREATE TABLE pack_series (collection BIGINT, series TEXT);
-- For a collection that came in a pack: what its latest edition said, so that the next one can
-- tell its own corrections from what was changed here.
CREATE TABLE received_editions (collection BIGINT, series TEXT, description TEXT);
