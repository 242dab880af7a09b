-- Each edition is an import. One that came before this format has the number 0, and stays.
ALTER TABLE received_editions ADD COLUMN import_key BIGINT DEFAULT 0;
ALTER TABLE received_editions ADD COLUMN originals TEXT[] DEFAULT [];
-- What was chosen for the last pack. Null where an earlier format packed, and kept no record of it.
ALTER TABLE pack_series ADD COLUMN choice TEXT;
