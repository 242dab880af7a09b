-- What people add to a print's file: comments, and attachments with a small picture of each.
CREATE TABLE file_entries (
    collection BIGINT, key BIGINT, record TEXT, who TEXT, time TEXT, words TEXT, size BIGINT,
    preview BLOB, content BLOB, binned BOOLEAN
);
-- What an editor has typed for a report, until it is written.
CREATE TABLE drafts (collection BIGINT, subject TEXT, who TEXT, body TEXT);
-- What an examination is about, so that it is found unopened. Null where an earlier format saved it.
ALTER TABLE examinations ADD COLUMN summary TEXT;
-- Final reports. No row is ever changed or deleted.
CREATE TABLE final_reports (
    key BIGINT, examination BIGINT, number TEXT, replaces TEXT, who TEXT, time TEXT, examiner TEXT,
    opinion TEXT, fields TEXT, pdf BLOB, docx BLOB
);
