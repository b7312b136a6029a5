-- Format 2 of project.sqlite. Offsets count code points. Marks are JSON: [[start, end, type], ...].
-- This is also run on a file of an earlier format, to add what it lacks; see migration.py.

CREATE TABLE IF NOT EXISTS settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
);

CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('documents', 'names', 'tagged')),
    name TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of what was read from it, so that nothing is added twice
    size INTEGER NOT NULL,  -- in sentences, or for a list in names
    batch TEXT NOT NULL DEFAULT '',  -- shared by files added together, which never replace each other
    UNIQUE (kind, name),
    UNIQUE (kind, digest)
);

CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    line INTEGER,  -- set if the document is one row of its file
    text TEXT NOT NULL,
    part TEXT NOT NULL DEFAULT '',  -- follows the file's name, as `[Sheet2]` does for a later sheet
    details TEXT NOT NULL DEFAULT '{}'  -- JSON of its `Details`: own columns, pages, speakers, times
);
CREATE INDEX IF NOT EXISTS documents_by_file ON documents (file, line);

CREATE TABLE IF NOT EXISTS listed_names (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL,
    type TEXT NOT NULL
);

-- A sentence that occurs in many places is one row, so it is marked once and cannot be both
-- trained on and held out.
CREATE TABLE IF NOT EXISTS sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL UNIQUE,
    folded TEXT NOT NULL,  -- without case and accents, for searching
    lot INTEGER NOT NULL,  -- a random number, which orders sentences at random
    reserved INTEGER NOT NULL,  -- 1 in the random share that held-out sentences are drawn from
    held_out INTEGER NOT NULL DEFAULT 0,  -- 1 once drawn, and then for good
    status TEXT NOT NULL DEFAULT 'open',  -- that of the latest answer
    answer INTEGER NOT NULL DEFAULT 0,  -- the latest, or 0
    first_answer INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS sentences_by_lot ON sentences (status, reserved, lot);
CREATE INDEX IF NOT EXISTS sentences_by_answer ON sentences (status, held_out, answer);
CREATE INDEX IF NOT EXISTS sentences_in_order ON sentences (first_answer);

CREATE TABLE IF NOT EXISTS places (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    sentence INTEGER NOT NULL REFERENCES sentences,
    PRIMARY KEY (document, start)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS places_by_sentence ON places (sentence);

-- Every answer ever given. A change or an undo adds a row, and overwrites none.
CREATE TABLE IF NOT EXISTS answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence INTEGER NOT NULL REFERENCES sentences,
    status TEXT NOT NULL CHECK (status IN ('confirmed', 'skipped', 'open')),
    marks TEXT NOT NULL,
    file INTEGER,  -- set if the answer was read from a tagged file
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    -- JSON: the types that it was given for. A name of any other type may stand unmarked.
    types TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX IF NOT EXISTS answers_by_sentence ON answers (sentence);
CREATE INDEX IF NOT EXISTS answers_by_file ON answers (file);

-- The last answer to each sentence that has since been corrected. Nothing learns from these.
CREATE TABLE IF NOT EXISTS retired_answers (
    text TEXT PRIMARY KEY,
    marks TEXT NOT NULL,
    types TEXT NOT NULL
);

-- Marks carried over to a corrected sentence, which wait for the user since the change came near.
CREATE TABLE IF NOT EXISTS carried_marks (
    sentence INTEGER PRIMARY KEY REFERENCES sentences ON DELETE CASCADE,
    earlier_text TEXT NOT NULL,
    untouched TEXT NOT NULL,  -- marks
    touched TEXT NOT NULL  -- marks, moved to where their names seem to be now
);

-- Each renaming, merging or removal of a type. Undoing the latest deletes it.
CREATE TABLE IF NOT EXISTS type_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    old TEXT NOT NULL,
    new TEXT,  -- NULL for a removal
    types TEXT NOT NULL,  -- JSON: the project's, before it
    earlier TEXT NOT NULL  -- JSON: what it changed, as that was before
);

CREATE TABLE IF NOT EXISTS rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    last_answer INTEGER NOT NULL,  -- the latest answer when its training began
    trained_on INTEGER NOT NULL,  -- sentences that the kept model learned from; 0 for a base
    confirmed INTEGER NOT NULL,  -- those and the held-out ones
    recipe TEXT NOT NULL,  -- JSON: what else shaped the model
    -- A base's name; a file in the folder `models`, which keeps the latest; or '' for a round that
    -- was trained only to compare with.
    model TEXT NOT NULL,
    seconds REAL NOT NULL
);

-- What each round's model, trained without them, finds in sentences that are held out or will be
-- drawn next, so that all rounds can be scored on the same sentences long after their models are
-- gone. A mark may have its confidence added.
CREATE TABLE IF NOT EXISTS trials (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    sentence INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    marks TEXT NOT NULL,
    PRIMARY KEY (sentence, round)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS trials_by_round ON trials (round);

-- What the latest model to read a sentence found in it. Each mark has its confidence added.
CREATE TABLE IF NOT EXISTS predictions (
    sentence INTEGER PRIMARY KEY REFERENCES sentences ON DELETE CASCADE,
    round INTEGER NOT NULL,
    marks TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS predictions_by_round ON predictions (round);

-- The sentences that the latest model would learn most from, best first.
CREATE TABLE IF NOT EXISTS picks (
    rank INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE
);

-- What the latest model to read a whole document found in it, as `names` would. Each mark has its
-- confidence added.
CREATE TABLE IF NOT EXISTS readings (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    round INTEGER NOT NULL,
    marks TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS readings_by_round ON readings (round);

-- What the user has said of names in the table, a step a row. Undoing a step deletes it.
CREATE TABLE IF NOT EXISTS verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    summary TEXT NOT NULL,  -- JSON: what the page calls the step
    decisions TEXT NOT NULL,  -- JSON
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- The user's own registers, which the names are linked to.
CREATE TABLE IF NOT EXISTS registers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    entries TEXT NOT NULL  -- JSON
);
