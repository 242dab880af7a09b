CREATE SEQUENCE keys;
CREATE TABLE settings (name TEXT, value TEXT);
CREATE TABLE collections (key BIGINT, body TEXT, revision BIGINT, binned BOOLEAN);
CREATE TABLE records (
    collection BIGINT, position BIGINT, id TEXT, fields TEXT, edited TEXT, claims TEXT,
    revision BIGINT
);
CREATE TABLE samples (
    collection BIGINT, key BIGINT, record TEXT, file TEXT, view TEXT, rig TEXT, sha256 TEXT,
    width BIGINT, height BIGINT, um_per_px DOUBLE, box_left BIGINT, box_top BIGINT,
    box_side BIGINT, window_key TEXT, source TEXT, stamp TEXT, linked BOOLEAN,
    view_set_by_hand BOOLEAN
);
CREATE TABLE vectors (method TEXT, window_key TEXT, vector FLOAT[]);
CREATE TABLE models (name TEXT, home BIGINT, card TEXT, weights BLOB);
CREATE TABLE bin (
    key BIGINT, collection BIGINT, label TEXT, who TEXT, time TEXT, kind TEXT, body TEXT
);
CREATE TABLE history (time TEXT, who TEXT, collection BIGINT, record TEXT, what TEXT);
CREATE TABLE selections (collection BIGINT, name TEXT, samples BIGINT[]);
CREATE TABLE maps (collection BIGINT, subject TEXT, made TEXT, arrays BLOB);
CREATE TABLE assessments (
    collection BIGINT, key BIGINT, name TEXT, simulated BOOLEAN, revision BIGINT, binned BOOLEAN
);
CREATE TABLE judgements (
    collection BIGINT, assessment BIGINT, judge TEXT, task TEXT, a TEXT, b TEXT, attribute TEXT,
    value DOUBLE, round BIGINT, who TEXT, time TEXT
);
CREATE TABLE examinations (
    key BIGINT, collections BIGINT[], title TEXT, who TEXT, time TEXT, body BLOB, asked BLOB,
    windows BLOB, binned BOOLEAN
);
CREATE TABLE calibrations (collection BIGINT, state TEXT, case_digest TEXT, body BLOB);
