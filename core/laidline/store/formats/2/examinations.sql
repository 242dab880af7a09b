-- Tells a request to save that arrives twice, as after a double click, from a new one.
ALTER TABLE examinations ADD COLUMN request TEXT;
