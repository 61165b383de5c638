"""The tables of course.db. A change to them, or to the JSON in them, needs a new format and a migration."""

FORMAT = 2
APPLICATION_ID = 0x41475244  # "AGRD"

# The other tables hold the present state of people and pages, or what can be worked out from these.
_APPEND_ONLY = (
    "rosters", "variants", "sheets", "imports", "submissions", "decisions", "runs", "grades", "revocations",
    "checks", "restarts", "accommodations", "visits", "pages", "prints", "scans",
)  # fmt: skip

_TABLES = """
CREATE TABLE course (secret BLOB NOT NULL);

CREATE TABLE students (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL,           -- As first imported.
    file_name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name TEXT NOT NULL,
    sort_name TEXT NOT NULL,
    section TEXT NOT NULL,
    standing TEXT NOT NULL,     -- enrolled, suspended or left
    position INTEGER NOT NULL,
    merged_into INTEGER REFERENCES students
);
CREATE INDEX merged ON students (merged_into) WHERE merged_into IS NOT NULL;
CREATE TABLE aliases (
    key INTEGER PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (student, kind, value)
);
CREATE TABLE rosters (
    key INTEGER PRIMARY KEY, at TEXT NOT NULL, name TEXT NOT NULL, layout TEXT NOT NULL,
    header TEXT NOT NULL, content BLOB NOT NULL
);

CREATE TABLE staff (
    key INTEGER PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,
    token TEXT UNIQUE  -- None for someone who was removed.
);

CREATE TABLE assessments (
    key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, salt TEXT NOT NULL UNIQUE,
    exact_points INTEGER NOT NULL DEFAULT 1,  -- As in format 1, whose sheets share points in any fractions.
    changes INTEGER NOT NULL DEFAULT 0,  -- Counts those that may move anyone's marks.
    basis TEXT                           -- On which the whole class was last marked.
);

-- A holder is a student or a version. A later row of the same generation holds a key accepted later.
CREATE TABLE variants (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, holder TEXT NOT NULL,
    name TEXT NOT NULL, generation INTEGER NOT NULL, fingerprint TEXT NOT NULL, data TEXT NOT NULL
);
CREATE INDEX variants_of ON variants (assessment, holder);
CREATE INDEX variants_by_name ON variants (assessment, name);
CREATE TABLE sheets (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, holder TEXT NOT NULL,
    at TEXT NOT NULL, code TEXT NOT NULL UNIQUE, layout TEXT NOT NULL
);
CREATE INDEX sheets_of ON sheets (assessment, holder);
CREATE INDEX sheets_by_age ON sheets (assessment, key);
-- The keys of all sheets up to the newest, as marking searches them. It can be worked out anew.
CREATE TABLE key_indexes (
    assessment INTEGER PRIMARY KEY REFERENCES assessments, newest_sheet INTEGER NOT NULL, entries BLOB NOT NULL
);
-- Where the bubbles of each printed page are.
CREATE TABLE pages (code TEXT PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, layout TEXT NOT NULL);
-- Each PDF that may come back written on. An extra page has no sheet.
CREATE TABLE prints (
    code TEXT PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, sheet TEXT NOT NULL, pdf BLOB NOT NULL
);
CREATE INDEX prints_of ON prints (assessment);
CREATE TABLE scans (digest TEXT PRIMARY KEY, jpeg BLOB NOT NULL);

CREATE TABLE imports (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, at TEXT NOT NULL,
    name TEXT NOT NULL, digest TEXT NOT NULL, origin TEXT NOT NULL, headings TEXT NOT NULL, revises TEXT NOT NULL,
    content BLOB NOT NULL
);
CREATE TABLE submissions (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments,
    import INTEGER REFERENCES imports,  -- None for what the server received.
    newest_sheet INTEGER NOT NULL,      -- Labels resolve through the sheets that existed then.
    data TEXT NOT NULL
);
CREATE INDEX submissions_of ON submissions (assessment);
CREATE INDEX submissions_in ON submissions (import);
CREATE TABLE senders (
    submission INTEGER PRIMARY KEY REFERENCES submissions, assessment INTEGER NOT NULL REFERENCES assessments,
    student INTEGER REFERENCES students, fault TEXT NOT NULL, counts INTEGER NOT NULL, first_sheet INTEGER,
    worksheet INTEGER REFERENCES submissions
);
CREATE INDEX senders_of ON senders (assessment, student);

CREATE TABLE decisions (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, at TEXT NOT NULL,
    kind TEXT NOT NULL, student INTEGER REFERENCES students, item TEXT NOT NULL, data TEXT NOT NULL,
    reason TEXT NOT NULL, author TEXT NOT NULL, staff INTEGER REFERENCES staff, undoes INTEGER REFERENCES decisions,
    made_with INTEGER REFERENCES decisions  -- The first of several that one action made.
);
CREATE INDEX decisions_of ON decisions (assessment, student);
CREATE INDEX decisions_by_kind ON decisions (assessment, kind);
CREATE INDEX decisions_on ON decisions (assessment, item, kind);
CREATE INDEX undoings ON decisions (undoes) WHERE undoes IS NOT NULL;

-- How often something happened that may move a student's marks, and how much of that their marks reflect.
CREATE TABLE changes (
    assessment INTEGER NOT NULL REFERENCES assessments, student INTEGER NOT NULL REFERENCES students,
    made INTEGER NOT NULL, marked INTEGER NOT NULL, PRIMARY KEY (assessment, student)
) WITHOUT ROWID;
-- What awaits a person. Those with one id make a case.
CREATE TABLE findings (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, id TEXT NOT NULL,
    kind TEXT NOT NULL, reason TEXT NOT NULL, item TEXT NOT NULL, text TEXT NOT NULL,
    student INTEGER REFERENCES students, submission INTEGER REFERENCES submissions,
    dispute INTEGER REFERENCES decisions, sheet TEXT NOT NULL, question TEXT NOT NULL
);
CREATE INDEX findings_of ON findings (assessment, student);
CREATE INDEX findings_about ON findings (assessment, item, student, kind);
CREATE INDEX findings_in ON findings (assessment, id);

-- A run stores the grades that differ from those before it.
CREATE TABLE runs (key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, at TEXT NOT NULL);
CREATE TABLE grades (
    run INTEGER NOT NULL REFERENCES runs, student INTEGER NOT NULL REFERENCES students, data BLOB NOT NULL,
    PRIMARY KEY (student, run)
);
-- Each student's newest grade again, for pages and files that are about the whole class.
CREATE TABLE totals (
    assessment INTEGER NOT NULL, student INTEGER NOT NULL, run INTEGER NOT NULL, status TEXT NOT NULL, points TEXT,
    max_points TEXT NOT NULL, days_late INTEGER NOT NULL, version TEXT NOT NULL, has_marks INTEGER NOT NULL,
    PRIMARY KEY (assessment, student)
) WITHOUT ROWID;
CREATE TABLE marks (
    assessment INTEGER NOT NULL, student INTEGER NOT NULL, item TEXT NOT NULL, label TEXT NOT NULL,
    likeness TEXT NOT NULL, answer TEXT NOT NULL, verdict TEXT NOT NULL, points TEXT NOT NULL,
    max_points TEXT NOT NULL, marker TEXT NOT NULL, PRIMARY KEY (assessment, student, item)
) WITHOUT ROWID;
CREATE INDEX marks_of ON marks (assessment, item, likeness);
CREATE TABLE csv_lines (
    assessment INTEGER NOT NULL, student INTEGER NOT NULL, run INTEGER NOT NULL, release TEXT NOT NULL,
    lines BLOB NOT NULL, PRIMARY KEY (assessment, student)
);

-- The public address that was given, and the local one at which the server last listened.
CREATE TABLE server (key TEXT PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE revocations (key INTEGER PRIMARY KEY, at TEXT NOT NULL, student INTEGER NOT NULL REFERENCES students);
CREATE TABLE visits (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments,
    student INTEGER NOT NULL REFERENCES students, at TEXT NOT NULL,
    kind TEXT NOT NULL,  -- start, hand-in or solution
    sheet TEXT NOT NULL REFERENCES sheets (code),
    newest_decision INTEGER NOT NULL  -- A later extension undoes a hand-in.
);
CREATE INDEX visits_of ON visits (assessment, student);
-- The submissions that were checked at once, and what the student was told of each step.
CREATE TABLE checks (
    submission INTEGER PRIMARY KEY REFERENCES submissions, assessment INTEGER NOT NULL REFERENCES assessments,
    student INTEGER NOT NULL REFERENCES students, holder TEXT NOT NULL, name TEXT NOT NULL,
    generation INTEGER NOT NULL, uses_try INTEGER NOT NULL, is_last INTEGER NOT NULL, told TEXT NOT NULL
);
CREATE INDEX checks_of ON checks (assessment, student);
-- The variants that students asked for. Unlike a reissued one, each leaves the one before it in force.
CREATE TABLE restarts (
    assessment INTEGER NOT NULL REFERENCES assessments, holder TEXT NOT NULL, name TEXT NOT NULL,
    generation INTEGER NOT NULL, PRIMARY KEY (assessment, holder, name, generation)
) WITHOUT ROWID;
-- A student's newest row holds their factor on time limits.
CREATE TABLE accommodations (
    key INTEGER PRIMARY KEY, at TEXT NOT NULL, author TEXT NOT NULL, student INTEGER NOT NULL REFERENCES students,
    factor REAL NOT NULL, newest_visit INTEGER NOT NULL
);
-- What each box shows online. Grades rest on the submissions alone.
CREATE TABLE boxes (
    assessment INTEGER NOT NULL REFERENCES assessments, student INTEGER NOT NULL REFERENCES students,
    item TEXT NOT NULL, variant TEXT NOT NULL, text TEXT NOT NULL, edited INTEGER NOT NULL, at TEXT NOT NULL,
    PRIMARY KEY (assessment, student, item)
) WITHOUT ROWID;

-- A row is written before its message is handed over, and deleted only if the mail server refuses that.
CREATE TABLE mailings (
    key INTEGER PRIMARY KEY, assessment INTEGER NOT NULL REFERENCES assessments, kind TEXT NOT NULL,
    student INTEGER NOT NULL REFERENCES students, at TEXT NOT NULL, address TEXT NOT NULL,
    document TEXT NOT NULL, accepted INTEGER NOT NULL
);
CREATE INDEX mailings_of ON mailings (assessment, kind, student);
-- A digest of each message in the last preview.
CREATE TABLE previews (
    assessment INTEGER NOT NULL REFERENCES assessments, kind TEXT NOT NULL,
    student INTEGER NOT NULL REFERENCES students, seal TEXT NOT NULL, PRIMARY KEY (assessment, kind, student)
);

CREATE TABLE lms_tool (private_key TEXT NOT NULL);
CREATE TABLE lms_invitations (
    token TEXT PRIMARY KEY, site TEXT NOT NULL, expires REAL NOT NULL, platform INTEGER REFERENCES lms_platforms
);
CREATE TABLE lms_platforms (
    site TEXT NOT NULL, issuer TEXT NOT NULL, client_id TEXT NOT NULL, login_url TEXT NOT NULL,
    keys_url TEXT NOT NULL, token_url TEXT NOT NULL, token_audience TEXT NOT NULL, key INTEGER PRIMARY KEY,
    UNIQUE (issuer, client_id)
);
CREATE TABLE lms_courses (
    platform INTEGER NOT NULL REFERENCES lms_platforms, deployment TEXT NOT NULL, context TEXT NOT NULL,
    title TEXT NOT NULL, asked_by TEXT NOT NULL, roster_url TEXT NOT NULL, columns_url TEXT NOT NULL,
    scopes TEXT NOT NULL, confirmed INTEGER NOT NULL, roster_at TEXT NOT NULL, roster_fault TEXT NOT NULL,
    columns_fault TEXT NOT NULL, key INTEGER PRIMARY KEY, UNIQUE (platform, deployment, context)
);
CREATE TABLE lms_members (
    lms_course INTEGER NOT NULL REFERENCES lms_courses, user TEXT NOT NULL, name TEXT NOT NULL,
    sort_name TEXT NOT NULL, identifiers TEXT NOT NULL, listed_as TEXT, student INTEGER REFERENCES students,
    staff INTEGER REFERENCES staff, staff_role TEXT NOT NULL, key INTEGER PRIMARY KEY, UNIQUE (lms_course, user)
);
CREATE TABLE lms_nonces (nonce TEXT PRIMARY KEY, expires REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE lms_columns (
    key INTEGER PRIMARY KEY, lms_course INTEGER NOT NULL REFERENCES lms_courses, url TEXT NOT NULL,
    assessment TEXT NOT NULL,  -- Its salt, since a link can be made before anything is on record.
    tag TEXT, gone INTEGER NOT NULL DEFAULT 0, UNIQUE (lms_course, url)
);
CREATE TABLE lms_scores (
    key INTEGER PRIMARY KEY, gradebook_column INTEGER NOT NULL REFERENCES lms_columns,
    member INTEGER NOT NULL REFERENCES lms_members, run INTEGER REFERENCES runs, points REAL NOT NULL,
    max_points REAL NOT NULL, state TEXT NOT NULL DEFAULT 'waiting', reason TEXT NOT NULL DEFAULT '',
    at TEXT NOT NULL, tries INTEGER NOT NULL DEFAULT 0, next_try REAL NOT NULL DEFAULT 0,
    overwrites INTEGER NOT NULL DEFAULT 0, is_final INTEGER NOT NULL
);
CREATE INDEX lms_scores_of ON lms_scores (gradebook_column, member);
CREATE INDEX lms_scores_to_send ON lms_scores (next_try) WHERE state IN ('waiting', 'refused');
"""

SCHEMA = _TABLES + "".join(
    f"CREATE TRIGGER keep_{table}_{action} BEFORE {action} ON {table} "
    f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END;\n"
    for table in _APPEND_ONLY
    for action in ("update", "delete")
)
