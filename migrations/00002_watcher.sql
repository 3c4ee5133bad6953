-- +goose Up

-- One row for each stored group, watched yet or not, so that a list of them, worst first, is one index scan.
CREATE TABLE group_status (
    cluster         text COLLATE "C" NOT NULL,
    name            text COLLATE "C" NOT NULL,
    -- The latest plan, while it is proposed.
    awaiting_review integer,
    awaiting_since  timestamptz,
    -- The watcher writes the rest.
    checked_at      timestamptz,
    stale_at        timestamptz,
    verdict         text,
    health          text,
    imbalance       float8,
    status          json,
    memory          json,
    -- The number of the latest history entry.
    entries         bigint NOT NULL DEFAULT 0,
    -- The list's order, in which less is worse.
    rank integer NOT NULL GENERATED ALWAYS AS (CASE
        WHEN health = 'error' THEN 0
        WHEN verdict = 'drifted' THEN 1
        WHEN health = 'warning' THEN 2
        WHEN awaiting_review IS NOT NULL THEN 3
        WHEN health = 'healthy' THEN 5
        ELSE 4 END) STORED,
    evenness integer NOT NULL GENERATED ALWAYS AS (-100 * least(coalesce(imbalance, 0), 1e6)) STORED,
    CONSTRAINT group_status_key PRIMARY KEY (cluster, name),
    CONSTRAINT group_status_group FOREIGN KEY (cluster, name) REFERENCES groups
);

CREATE INDEX group_status_worst_first ON group_status (cluster, rank, evenness, name);

CREATE TABLE group_history (
    cluster text COLLATE "C" NOT NULL,
    name    text COLLATE "C" NOT NULL,
    number  bigint NOT NULL,
    entry   json NOT NULL,
    CONSTRAINT group_history_key PRIMARY KEY (cluster, name, number),
    CONSTRAINT group_history_status FOREIGN KEY (cluster, name) REFERENCES group_status ON DELETE CASCADE
);

CREATE TABLE watch_passes (
    cluster     text COLLATE "C" NOT NULL,
    started_at  timestamptz NOT NULL,
    -- Of the latest pass that ran to its end.
    finished_at timestamptz,
    seconds     float8,
    CONSTRAINT watch_passes_key PRIMARY KEY (cluster)
);

-- +goose StatementBegin
CREATE FUNCTION list_group(its_cluster text, its_name text) RETURNS void LANGUAGE sql AS $$
    INSERT INTO group_status (cluster, name, awaiting_review, awaiting_since)
    SELECT g.cluster, g.name, latest.version, latest.created_at
    FROM groups g LEFT JOIN (
        SELECT version, state, created_at FROM plans WHERE cluster = its_cluster AND group_name = its_name ORDER BY version DESC LIMIT 1
    ) latest ON latest.state = 'proposed'
    WHERE g.cluster = its_cluster AND g.name = its_name AND g.config IS NOT NULL
    ON CONFLICT (cluster, name) DO UPDATE SET awaiting_review = excluded.awaiting_review, awaiting_since = excluded.awaiting_since
$$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION keep_group_status() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'plans' THEN
        PERFORM list_group(NEW.cluster, NEW.group_name);
    ELSIF NEW.config IS NULL THEN
        DELETE FROM group_status WHERE cluster = NEW.cluster AND name = NEW.name;
    ELSE
        PERFORM list_group(NEW.cluster, NEW.name);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER groups_keep_status AFTER INSERT OR UPDATE OF config ON groups FOR EACH ROW EXECUTE FUNCTION keep_group_status();
CREATE TRIGGER plans_keep_status AFTER INSERT OR UPDATE OF state ON plans FOR EACH ROW EXECUTE FUNCTION keep_group_status();

SELECT list_group(cluster, name) FROM groups;
