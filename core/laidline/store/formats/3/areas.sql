-- The key of a sample's stored area: empty if its window is used alone, and null until it has been
-- cut by this format. An image that is all window, and was read rightly, needs no cutting.
ALTER TABLE samples ADD COLUMN area_key TEXT;
UPDATE samples SET area_key = ''
WHERE greatest(width, height) = box_side
    AND window_key NOT IN (SELECT window_key FROM old_windows);
DROP TABLE old_windows;

-- Why the original of a sample that awaits cutting could not be read.
CREATE TABLE unread_originals (window_key TEXT, fault TEXT);
