-- The built-in `combined` is fitted afresh, to read whole frames. Named models stay as they are.
DELETE FROM models WHERE name = 'combined' AND home IS NOT NULL;
-- Nothing asks for signatures any more, or for the vectors of the relief that 0.2 shipped.
DELETE FROM vectors
WHERE method LIKE 'signature-%' OR method = 'relief-2-abbcf44744e8dfb8c8164aa0';
