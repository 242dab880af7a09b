-- What people changed in the groups of a collection's prints, in the order of `key`.
CREATE TABLE group_changes (
    collection BIGINT, key BIGINT, moved BIGINT, members BIGINT[], name TEXT, what TEXT, who TEXT
);
