-- `view` is the projection of the journal. The other columns repeat the parts of it that queries need.
CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    active INTEGER NOT NULL,
    starred INTEGER NOT NULL,
    archived_at INTEGER,
    updated_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    view TEXT NOT NULL,
    -- Counts up with each use, since a clock can go back.
    turn INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_use ON conversations (turn);

CREATE TABLE entries (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (conversation, seq)
) STRICT;

-- Finds a resent message, and serves search.
CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation);

-- What the agent needs to go on, which no client is shown.
CREATE TABLE memory (
    position INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX memory_by_conversation ON memory (conversation, position);

CREATE TABLE files (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    digest TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (conversation, digest)
) STRICT;

CREATE TABLE documents (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT;

-- `sealed` is a nonce and its AES-256-GCM ciphertext, or NULL when the system's keychain has the value.
CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    sealed BLOB
) STRICT;
