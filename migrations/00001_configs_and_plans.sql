-- +goose Up

-- A deleted config keeps its row, with a null config, so that its revisions and ETags never repeat.
-- Documents are json and not jsonb, which would reorder their fields and rewrite their numbers.
CREATE TABLE topics (
    cluster    text COLLATE "C" NOT NULL,
    name       text COLLATE "C" NOT NULL,
    revision   integer NOT NULL,
    config     json,
    updated_at timestamptz NOT NULL,
    CONSTRAINT topics_key PRIMARY KEY (cluster, name)
);

CREATE TABLE groups (
    cluster    text COLLATE "C" NOT NULL,
    name       text COLLATE "C" NOT NULL,
    revision   integer NOT NULL,
    config     json,
    updated_at timestamptz NOT NULL,
    CONSTRAINT groups_key PRIMARY KEY (cluster, name)
);

CREATE TABLE plans (
    cluster     text COLLATE "C" NOT NULL,
    group_name  text COLLATE "C" NOT NULL,
    version     integer NOT NULL,
    state       text NOT NULL DEFAULT 'proposed',
    author      text NOT NULL,
    note        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    decided_by  text NOT NULL DEFAULT '',
    decided_at  timestamptz,
    -- The version that was approved when this one was made, or 0.
    replaces    integer NOT NULL,
    -- A hash of the config revisions and the owners, by which a repeated request is known.
    fingerprint bytea NOT NULL,
    strategy    text NOT NULL,
    certainty   text NOT NULL,
    summary     json NOT NULL,
    bytes       integer NOT NULL,
    computation json NOT NULL,
    CONSTRAINT plans_key PRIMARY KEY (cluster, group_name, version),
    CONSTRAINT plans_group FOREIGN KEY (cluster, group_name) REFERENCES groups,
    CONSTRAINT plans_version CHECK (version > 0),
    CONSTRAINT plans_state CHECK (state IN ('proposed', 'approved', 'superseded', 'rejected'))
);

CREATE UNIQUE INDEX plans_one_approved ON plans (cluster, group_name) WHERE state = 'approved';

-- +goose StatementBegin
CREATE FUNCTION refuse_plan_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'a stored plan never changes, but for its state and decision';
END
$$;
-- +goose StatementEnd

CREATE TRIGGER plans_never_change
    BEFORE UPDATE OF cluster, group_name, version, author, note, created_at, replaces, fingerprint,
        strategy, certainty, summary, bytes, computation
    ON plans FOR EACH ROW EXECUTE FUNCTION refuse_plan_change();

CREATE TABLE plan_requests (
    cluster         text COLLATE "C" NOT NULL,
    group_name      text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    request_hash    bytea NOT NULL,
    version         integer NOT NULL,
    CONSTRAINT plan_requests_key PRIMARY KEY (cluster, group_name, idempotency_key),
    CONSTRAINT plan_requests_plan FOREIGN KEY (cluster, group_name, version) REFERENCES plans
);
