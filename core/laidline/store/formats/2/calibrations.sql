-- Calibrations are derived in memory from the images, so none is stored.
DROP TABLE calibrations;
