-- What the parser said, and what was extracted from that. Both are replaced with their article.
CREATE TABLE articles (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,      -- of the article as it was given
    model TEXT NOT NULL,       -- the parser's model
    extractor TEXT NOT NULL,   -- the rules and options of the extraction
    lang TEXT NOT NULL,
    sentences INTEGER NOT NULL,
    instances INTEGER NOT NULL,
    date TEXT NOT NULL
);

-- Apart from `articles`, so that a scan of that table stays small. Both are packed: see packing.py.
CREATE TABLE contents (
    article INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    parsed BLOB NOT NULL,
    extraction BLOB NOT NULL
);

-- Each distinct referent. Who is who is decided over these, so that its cost does not grow with
-- the number of articles that name someone. A row outlives its uses, and keeps its entity's id.
CREATE TABLE identities (
    key INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    identity BLOB NOT NULL,    -- see identity/records.py
    name TEXT NOT NULL,
    name_key TEXT,             -- if a bare name could be short for it
    bare INTEGER NOT NULL,
    anchor TEXT NOT NULL,      -- a digest of its first mention
    uses INTEGER NOT NULL DEFAULT 0,
    entity TEXT REFERENCES entities,
    formerly TEXT              -- until it is resolved, the entity of the referent that it replaces
);
CREATE INDEX identities_by_entity ON identities (entity, bare);

-- Identities are compared only with those that share a block.
CREATE TABLE blocks (
    block TEXT NOT NULL,
    identity INTEGER NOT NULL,
    PRIMARY KEY (block, identity)
) WITHOUT ROWID;

CREATE TABLE referents (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    number INTEGER NOT NULL,
    identity INTEGER NOT NULL REFERENCES identities,
    company TEXT,              -- its [word, other] pairs in the table of that name, as JSON
    roles TEXT,                -- its [frame, role, sentence] triples, as JSON: roles.py
    PRIMARY KEY (article, number)
) WITHOUT ROWID;
CREATE INDEX referents_by_identity ON referents (identity);

-- How often a full name with `word` at one end shares an article with the name `other`.
CREATE TABLE company (
    word TEXT NOT NULL,
    other TEXT NOT NULL,
    name_key TEXT NOT NULL,
    uses INTEGER NOT NULL,
    PRIMARY KEY (word, other, name_key)
) WITHOUT ROWID;

-- The same for a bare name, which is settled again only when a row of `company` that could tip it
-- comes or goes, or that name's bearer changes: identity/bare.py.
CREATE TABLE waiting (
    identity INTEGER NOT NULL,
    other TEXT NOT NULL,
    word TEXT NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (identity, other)
) WITHOUT ROWID;
CREATE INDEX waiting_by_company ON waiting (word, other);

-- Rows of `company` that are new, or out of use. The table is empty between transactions.
CREATE TABLE met (
    word TEXT NOT NULL,
    other TEXT NOT NULL,
    name_key TEXT NOT NULL,
    PRIMARY KEY (word, other, name_key)
) WITHOUT ROWID;

CREATE TABLE bearers (name_key TEXT PRIMARY KEY, entity TEXT, traits TEXT) WITHOUT ROWID;

CREATE TABLE mentions (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    start INTEGER NOT NULL,    -- in the article's text
    end INTEGER NOT NULL,
    referent INTEGER NOT NULL,
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (article, start, end, referent)
) WITHOUT ROWID;

CREATE TABLE entities (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    mentioned INTEGER NOT NULL, -- 0 once no article or editor's fact names it
    wikidata TEXT,
    aliases TEXT NOT NULL,     -- this and the next two are JSON arrays
    links TEXT NOT NULL,
    traits TEXT NOT NULL,
    bare INTEGER NOT NULL,     -- whether it is one article's bare name
    redirect TEXT              -- the entity that it was merged into
) WITHOUT ROWID;
CREATE INDEX entities_by_name ON entities (name);
CREATE INDEX entities_by_redirect ON entities (redirect) WHERE redirect IS NOT NULL;

-- The names and aliases of the entities that are mentioned: search/index.py.
CREATE TABLE names (
    key INTEGER PRIMARY KEY,
    entity TEXT NOT NULL REFERENCES entities ON DELETE CASCADE,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    is_alias INTEGER NOT NULL,
    words TEXT NOT NULL,       -- this and the next two are terms with spaces between them
    wholes TEXT NOT NULL,
    initials TEXT NOT NULL
);
CREATE INDEX names_by_entity ON names (entity);

CREATE VIRTUAL TABLE name_index USING fts5 (
    type, words, wholes, initials, content = names, content_rowid = key,
    tokenize = ascii, prefix = '1 2 3 4', detail = column, columnsize = 0
);

CREATE TRIGGER name_added AFTER INSERT ON names BEGIN
    INSERT INTO name_index (rowid, type, words, wholes, initials)
    VALUES (new.key, new.type, new.words, new.wholes, new.initials);
END;

CREATE TRIGGER name_removed AFTER DELETE ON names BEGIN
    INSERT INTO name_index (name_index, rowid, type, words, wholes, initials)
    VALUES ('delete', old.key, old.type, old.words, old.wholes, old.initials);
END;

CREATE TRIGGER entity_vacated AFTER UPDATE OF mentioned ON entities WHEN NOT new.mentioned BEGIN
    DELETE FROM names WHERE entity = new.id;
END;

-- In how many sentences an identity fills each role of the news frames: roles.py.
CREATE TABLE roles (
    identity INTEGER NOT NULL,
    frame TEXT NOT NULL,
    role TEXT NOT NULL,
    uses INTEGER NOT NULL,
    PRIMARY KEY (identity, frame, role)
) WITHOUT ROWID;

CREATE TRIGGER roles_added AFTER INSERT ON referents WHEN new.roles IS NOT NULL BEGIN
    INSERT INTO roles
    SELECT new.identity, json_extract(value, '$[0]'), json_extract(value, '$[1]'), 1
    FROM json_each(new.roles) WHERE true ON CONFLICT DO UPDATE SET uses = uses + 1;
END;

CREATE TRIGGER roles_removed AFTER DELETE ON referents WHEN old.roles IS NOT NULL BEGIN
    UPDATE roles SET uses = uses - (
        SELECT count(*) FROM json_each(old.roles)
        WHERE json_extract(value, '$[0]') = frame AND json_extract(value, '$[1]') = role
    ) WHERE identity = old.identity;
    DELETE FROM roles WHERE identity = old.identity AND uses = 0;
END;

CREATE TRIGGER roles_changed AFTER UPDATE OF roles ON referents BEGIN
    INSERT INTO roles
    SELECT new.identity, json_extract(value, '$[0]'), json_extract(value, '$[1]'), step FROM (
        SELECT value, 1 AS step FROM json_each(new.roles)
        UNION ALL SELECT value, -1 FROM json_each(old.roles)
    ) WHERE true ON CONFLICT DO UPDATE SET uses = uses + excluded.uses;
    DELETE FROM roles WHERE identity = new.identity AND uses = 0;
END;

CREATE TABLE unresolved (identity INTEGER PRIMARY KEY);

-- The identities that have many within reach: identity/postponing.py.
CREATE TABLE crowded (
    identity INTEGER PRIMARY KEY,
    due INTEGER                -- if it waits to be regrouped, the key of the article that ends that
);
CREATE INDEX crowded_by_due ON crowded (due) WHERE due IS NOT NULL;

-- When each thing last changed or went, so that a copy can take in only what is new: journal.py.
CREATE TABLE changes (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('article', 'entity', 'assertion', 'pair', 'relation')),
    id TEXT NOT NULL,
    UNIQUE (kind, id)
);

CREATE TABLE bookmarks (name TEXT PRIMARY KEY, serial INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TRIGGER referent_added AFTER INSERT ON referents BEGIN
    UPDATE identities SET uses = uses + 1 WHERE key = new.identity;
    INSERT INTO unresolved VALUES (new.identity) ON CONFLICT DO NOTHING;
    INSERT INTO company
    SELECT json_extract(p.value, '$[0]'), json_extract(p.value, '$[1]'), i.name_key, 1
    FROM identities i, json_each(new.company) p WHERE i.key = new.identity
    ON CONFLICT DO UPDATE SET uses = uses + 1;
END;

CREATE TRIGGER referent_removed AFTER DELETE ON referents BEGIN
    UPDATE identities SET uses = uses - 1 WHERE key = old.identity;
    INSERT INTO unresolved VALUES (old.identity) ON CONFLICT DO NOTHING;
    DELETE FROM waiting WHERE identity = old.identity;
    UPDATE company SET uses = uses - 1 WHERE (word, other, name_key) IN (
        SELECT json_extract(p.value, '$[0]'), json_extract(p.value, '$[1]'), i.name_key
        FROM identities i, json_each(old.company) p WHERE i.key = old.identity
    );
END;

CREATE TRIGGER company_met AFTER INSERT ON company
WHEN EXISTS (SELECT 1 FROM waiting WHERE word = new.word AND other = new.other) BEGIN
    INSERT INTO met VALUES (new.word, new.other, new.name_key) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER company_parted AFTER UPDATE ON company WHEN new.uses = 0 BEGIN
    INSERT INTO met VALUES (new.word, new.other, new.name_key) ON CONFLICT DO NOTHING;
END;

-- Facts and claims: what the statements of all articles assert. See facts/records.py.
CREATE TABLE assertions (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,   -- a digest of the columns from `subject` to `speaker_words`
    is_claim INTEGER NOT NULL,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    is_dated INTEGER NOT NULL, -- whether the object is an ISO date, not an entity
    at TEXT NOT NULL,
    negated INTEGER NOT NULL,
    modality TEXT,
    speaker TEXT NOT NULL,
    speaker_words TEXT NOT NULL,
    -- The rest follows from the evidence.
    sources INTEGER NOT NULL DEFAULT 0,
    confidence REAL NOT NULL DEFAULT 0,
    start TEXT NOT NULL DEFAULT '',
    end TEXT NOT NULL DEFAULT '',
    ended INTEGER NOT NULL DEFAULT 0,
    first_reported TEXT NOT NULL DEFAULT '',
    last_reported TEXT NOT NULL DEFAULT '',
    approved INTEGER NOT NULL DEFAULT 0, -- whether a decision vouches for it
    decision INTEGER           -- the latest by which an editor added or edited it
);
CREATE INDEX assertions_by_ends ON assertions (subject, object);
CREATE INDEX assertions_by_report ON assertions (last_reported);
CREATE INDEX assertions_by_subject ON assertions (subject, is_claim, relation, sources);
CREATE INDEX assertions_by_object ON assertions (object, is_claim, relation, sources);
CREATE INDEX assertions_by_at ON assertions (at, is_claim, relation, sources);
CREATE INDEX assertions_by_speaker ON assertions (speaker, is_claim, relation, sources);

CREATE TABLE evidence (
    key INTEGER PRIMARY KEY,
    article TEXT NOT NULL,     -- its id: a row outlives its article until the next merge
    supports TEXT NOT NULL DEFAULT '', -- the assertion's id
    source INTEGER,
    year TEXT,                 -- shared by evidence whose dates may be one, if the object is a date
    day TEXT NOT NULL,
    stated BLOB NOT NULL
);
CREATE INDEX evidence_by_article ON evidence (article);
CREATE INDEX evidence_by_source ON evidence (source);
CREATE INDEX evidence_by_day ON evidence (year, day) WHERE year IS NOT NULL;

-- An assertion's independent sources, and the marks that tie evidence into one: facts/sources.py.
CREATE TABLE sources (
    key INTEGER PRIMARY KEY,
    assertion INTEGER NOT NULL,
    size INTEGER NOT NULL,
    confidence REAL NOT NULL   -- of its best evidence
);
CREATE INDEX sources_by_assertion ON sources (assertion, confidence);

CREATE TABLE marks (
    assertion INTEGER NOT NULL,
    mark INTEGER NOT NULL,
    evidence INTEGER NOT NULL, -- any one that bears it
    PRIMARY KEY (assertion, mark)
) WITHOUT ROWID;

-- The dates of an assertion's evidence, in order: facts/timeline.py.
CREATE TABLE dates (
    assertion INTEGER NOT NULL,
    kind TEXT NOT NULL,
    day TEXT NOT NULL,
    evidence INTEGER NOT NULL,
    PRIMARY KEY (assertion, kind, day, evidence)
) WITHOUT ROWID;

-- Articles whose statements have yet to be merged. Whatever marks an article as changed adds it.
-- The table is empty between transactions.
CREATE TABLE unmerged (article TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER article_changed BEFORE INSERT ON changes WHEN new.kind = 'article' BEGIN
    INSERT OR IGNORE INTO unmerged VALUES (new.id);
END;

CREATE TRIGGER source_added AFTER INSERT ON sources BEGIN
    UPDATE assertions SET sources = sources + 1 WHERE key = new.assertion;
END;

CREATE TRIGGER source_removed AFTER DELETE ON sources BEGIN
    UPDATE assertions SET sources = sources - 1 WHERE key = old.assertion;
END;

-- What editors decided: decisions/records.py. With `contents` and `retracted`, it is the truth.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,      -- JSON
    summary TEXT NOT NULL,
    who TEXT NOT NULL,
    why TEXT NOT NULL,
    made TEXT NOT NULL,
    undone_by INTEGER
);

CREATE TABLE retracted (
    id TEXT NOT NULL,
    digest TEXT NOT NULL,
    model TEXT NOT NULL,
    extractor TEXT NOT NULL,
    decision INTEGER NOT NULL,
    parsed BLOB NOT NULL,
    extraction BLOB NOT NULL,
    PRIMARY KEY (id, digest)
);

-- Whom each decision's anchors stand for now, and the assertions that it therefore means.
CREATE TABLE anchors (
    decision INTEGER NOT NULL,
    article TEXT NOT NULL,
    entity TEXT NOT NULL,
    formerly TEXT NOT NULL,    -- its entity when the decision was made
    lost INTEGER NOT NULL,     -- whether the article no longer has those words
    PRIMARY KEY (decision, article, entity, formerly, lost)
) WITHOUT ROWID;
CREATE INDEX anchors_by_article ON anchors (article);
CREATE INDEX anchors_lost ON anchors (formerly) WHERE lost;

-- The anchors of the decisions on entities that are not undone: identity/pins.py.
CREATE TABLE pins (
    decision INTEGER NOT NULL,
    party INTEGER NOT NULL,    -- this and the next are places in the action's lists
    anchor INTEGER NOT NULL,
    article TEXT NOT NULL,
    referent INTEGER,          -- where it was found when the article was last stored
    PRIMARY KEY (decision, party, anchor)
) WITHOUT ROWID;
CREATE INDEX pins_by_article ON pins (article);

-- The review queue as it was last seen, by ids alone, and what is fine in it: review/agenda.py.
CREATE TABLE leads (id TEXT PRIMARY KEY, lead TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE dismissals (decision INTEGER PRIMARY KEY, item TEXT NOT NULL);

-- Fixes of frames and roles, undone ones too, and the parser's own frames for their sentences.
-- Both outlive their article, which may come back: decisions/fixes.py.
CREATE TABLE fixes (
    article TEXT NOT NULL,
    decision INTEGER NOT NULL UNIQUE,
    sentence TEXT NOT NULL,    -- a digest of its text
    applied INTEGER NOT NULL,  -- whether it found its place when the article was last stored
    PRIMARY KEY (article, decision)
) WITHOUT ROWID;

CREATE TABLE uncorrected (
    article TEXT NOT NULL,
    sentence TEXT NOT NULL,
    copy INTEGER NOT NULL,     -- which of the article's sentences with that text
    frames TEXT NOT NULL,      -- JSON
    PRIMARY KEY (article, sentence, copy)
) WITHOUT ROWID;

CREATE TABLE verdicts (
    decision INTEGER NOT NULL,
    assertion TEXT NOT NULL,
    kind TEXT NOT NULL,
    year TEXT,                 -- this and the next as in `evidence`
    day TEXT NOT NULL,
    PRIMARY KEY (assertion, decision)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_decision ON verdicts (decision);

-- The statements of an extraction that a verdict overrules.
CREATE TABLE rulings (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    statement INTEGER NOT NULL,
    assertion TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (article, statement, assertion)
) WITHOUT ROWID;
CREATE INDEX rulings_by_assertion ON rulings (assertion);

-- The fact that each decision to add or edit one states, as entities are now: facts/additions.py.
CREATE TABLE additions (
    decision INTEGER PRIMARY KEY,
    assertion TEXT NOT NULL,
    relation TEXT NOT NULL,
    year TEXT,
    day TEXT NOT NULL,
    stated BLOB NOT NULL,      -- the assertion and the editor's dates
    fits INTEGER NOT NULL,     -- whether its relation and its two different ends still exist
    grounded INTEGER NOT NULL  -- whether it needs no text, or still finds it
);
CREATE INDEX additions_by_assertion ON additions (assertion);
CREATE INDEX additions_by_year ON additions (year) WHERE year IS NOT NULL;

-- The entities of those facts, and the identities that editors named: decisions/parties.py.
CREATE TABLE parties (decision INTEGER, entity TEXT NOT NULL);
CREATE INDEX parties_by_decision ON parties (decision);

CREATE TABLE newcomers (
    decision INTEGER NOT NULL,
    placeholder TEXT NOT NULL,
    identity INTEGER NOT NULL,
    entity TEXT,
    PRIMARY KEY (decision, placeholder)
) WITHOUT ROWID;

CREATE TRIGGER newcomer_added AFTER INSERT ON newcomers BEGIN
    UPDATE identities SET uses = uses + 1 WHERE key = new.identity;
    INSERT INTO unresolved VALUES (new.identity) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER newcomer_removed AFTER DELETE ON newcomers BEGIN
    UPDATE identities SET uses = uses - 1 WHERE key = old.identity;
    INSERT INTO unresolved VALUES (old.identity) ON CONFLICT DO NOTHING;
END;

-- Assertions that decisions have touched since the last merge. It is empty between transactions.
CREATE TABLE unsummed (assertion TEXT PRIMARY KEY, year TEXT) WITHOUT ROWID;

-- An edit whose own sentences are gone stands while any article states the fact that it replaces.
CREATE TRIGGER ruling_added AFTER INSERT ON rulings WHEN new.kind = 'edit' BEGIN
    INSERT INTO unsummed SELECT d.assertion, d.year FROM verdicts v JOIN additions d USING (decision)
    WHERE v.assertion = new.assertion AND NOT d.grounded ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER ruling_removed AFTER DELETE ON rulings WHEN old.kind = 'edit' BEGIN
    INSERT INTO unsummed SELECT d.assertion, d.year FROM verdicts v JOIN additions d USING (decision)
    WHERE v.assertion = old.assertion AND NOT d.grounded ON CONFLICT DO NOTHING;
END;

-- Salted hashes of what shows an erased person, by the decision's number: erasure/tombstones.py.
CREATE TABLE tombstones (
    mark BLOB NOT NULL,
    erasure INTEGER NOT NULL,
    PRIMARY KEY (mark, erasure)
) WITHOUT ROWID;
