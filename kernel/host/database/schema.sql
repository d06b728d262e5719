CREATE TABLE morphsim_schema (
    version BIGINT NOT NULL
);

CREATE TABLE morphsim_records (
    namespace TEXT   NOT NULL,
    journal   TEXT   NOT NULL,
    revision  BIGINT NOT NULL, -- how many records come before this one
    record    TEXT   NOT NULL, -- JSON
    PRIMARY KEY (namespace, journal, revision)
);

CREATE TABLE morphsim_heads (
    namespace TEXT   NOT NULL,
    tenant    TEXT   NOT NULL,
    mission   TEXT   NOT NULL,
    epoch     BIGINT NOT NULL, -- from 1: the genesis has no row
    digest    TEXT   NOT NULL,
    parent    TEXT   NOT NULL,
    proposal  TEXT   NOT NULL,
    decision  TEXT   NOT NULL,
    PRIMARY KEY (namespace, tenant, mission, epoch)
);
