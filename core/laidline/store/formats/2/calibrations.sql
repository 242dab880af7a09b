-- Thresholds of format 1 were in distances that are no longer used. They are made again.
DELETE FROM calibrations;
