-- Version 1 of findings.db; docs/schema.md describes it. A released version is never edited: a change is
-- a new file, which triage/store/store.c applies after this one.

CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  first_key TEXT NOT NULL,
  kind TEXT NOT NULL,
  rule TEXT NOT NULL,
  severity TEXT NOT NULL,
  title TEXT NOT NULL,
  pass TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'new',
  note TEXT NOT NULL DEFAULT '',
  link TEXT NOT NULL DEFAULT '',
  duplicate_of INTEGER REFERENCES findings,
  flaky INTEGER NOT NULL DEFAULT 0,
  hits INTEGER NOT NULL DEFAULT 0,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  first_run TEXT NOT NULL,
  llvm TEXT NOT NULL,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  reduced INTEGER NOT NULL,
  instructions INTEGER NOT NULL,
  reduce_seconds REAL NOT NULL,
  case_text TEXT NOT NULL,
  evidence TEXT NOT NULL,
  listing TEXT NOT NULL,
  original_text TEXT NOT NULL
);
CREATE INDEX findings_by_first_key ON findings (first_key);

CREATE TABLE hits (
  finding INTEGER NOT NULL REFERENCES findings,
  run TEXT NOT NULL,
  day TEXT NOT NULL,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  llvm TEXT NOT NULL,
  count INTEGER NOT NULL,
  last_time TEXT NOT NULL,
  PRIMARY KEY (finding, cpu, level, selector, run, day)
) WITHOUT ROWID;

CREATE TABLE marks (
  finding INTEGER NOT NULL REFERENCES findings,
  time TEXT NOT NULL,
  state TEXT NOT NULL,
  note TEXT NOT NULL,
  link TEXT NOT NULL,
  duplicate_key TEXT NOT NULL,
  llvm TEXT NOT NULL,
  PRIMARY KEY (finding, time, state, note, link, duplicate_key)
) WITHOUT ROWID;

CREATE TABLE examples (
  finding INTEGER NOT NULL REFERENCES findings,
  pattern TEXT NOT NULL,
  agreed INTEGER NOT NULL,
  disagreed INTEGER NOT NULL,
  case_text TEXT NOT NULL,
  PRIMARY KEY (finding, pattern)
);

CREATE TABLE affects (
  finding INTEGER NOT NULL REFERENCES findings,
  cpu TEXT NOT NULL,
  level INTEGER NOT NULL,
  selector TEXT NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (finding, cpu, level, selector)
) WITHOUT ROWID;

CREATE TABLE releases (
  finding INTEGER NOT NULL REFERENCES findings,
  llvm TEXT NOT NULL,
  time TEXT NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (finding, llvm)
) WITHOUT ROWID;

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  started TEXT NOT NULL,
  llvm TEXT NOT NULL,
  engine TEXT NOT NULL,
  seed INTEGER NOT NULL,
  jobs INTEGER NOT NULL
);

CREATE TABLE progress (
  run TEXT NOT NULL REFERENCES runs,
  seconds REAL NOT NULL,
  cases INTEGER NOT NULL,
  inconclusive INTEGER NOT NULL,
  blocks INTEGER NOT NULL,
  findings INTEGER NOT NULL,
  PRIMARY KEY (run, seconds)
) WITHOUT ROWID;

CREATE TABLE inconclusive (
  run TEXT NOT NULL REFERENCES runs,
  reason TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (run, reason)
) WITHOUT ROWID;

CREATE TABLE generations (
  run TEXT NOT NULL REFERENCES runs,
  generation TEXT NOT NULL,
  cases INTEGER NOT NULL,
  inconclusive INTEGER NOT NULL,
  PRIMARY KEY (run, generation)
) WITHOUT ROWID;

CREATE VIEW summary AS
  SELECT id, kind, severity, state, hits, title, pass, rule, key, flaky, reduced, instructions,
         llvm, cpu, level, selector, first_seen, last_seen, note, link, duplicate_of
  FROM findings;

CREATE VIEW new_since_last_run AS
  SELECT * FROM summary WHERE first_seen >= (SELECT max(started) FROM runs);

CREATE VIEW regressions AS
  SELECT * FROM summary WHERE state = 'regressed';

CREATE VIEW by_pass AS
  SELECT pass, count(*) AS findings, sum(hits) AS hits FROM findings GROUP BY pass ORDER BY findings DESC, pass;

CREATE VIEW hits_per_day AS
  SELECT day, sum(count) AS hits, count(DISTINCT finding) AS findings FROM hits GROUP BY day ORDER BY day;

CREATE VIEW by_generation AS
  SELECT generation, sum(cases) AS cases, round(100.0 * sum(inconclusive) / sum(cases), 2) AS percent_inconclusive
  FROM generations GROUP BY generation;
