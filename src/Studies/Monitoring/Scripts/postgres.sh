#!/bin/sh
# Gathers what "indexsim import" needs from PostgreSQL 14 to 18. It only reads.
# Run it on the server's machine at a busy time. Its arguments go to psql, and should name the busy database:
#
#   sh capture.sh --username=monitor --dbname=shop
#   indexsim import captures --output db.json
#
INTERVAL=${INTERVAL:-1800} # The seconds between the two snapshots, which should span several checkpoints.

capture() {
  snapshot="
    SELECT now(), pg_postmaster_start_time(), * FROM pg_stat_database WHERE datname = current_database();
    SELECT now(), * FROM pg_stat_bgwriter;
    SELECT now(), * FROM pg_stat_wal;
    SELECT now(), * FROM pg_stat_user_tables;
    SELECT now(), * FROM pg_stat_user_indexes;
    SELECT now(), * FROM pg_statio_user_tables;
    \\if :has_checkpointer
    SELECT now(), * FROM pg_stat_checkpointer;
    SELECT now(), * FROM pg_stat_io;
    \\endif"

  psql "$@" --no-psqlrc --quiet > "$FOLDER/postgres.txt" <<SQL
    SET datestyle = iso;
    SELECT current_setting('server_version_num')::int >= 170000 AS has_checkpointer \\gset
    SELECT name, setting, unit FROM pg_settings
      WHERE name ~ '^(shared_buffers|wal_|m.._wal_size|checkpoint_|autovacuum|vacuum_cost|full_page|server_version)'
        OR name IN ('block_size', 'data_checksums', 'fsync', 'synchronous_commit', 'maintenance_work_mem');
    SELECT nspname AS schemaname, relname, relkind, reltuples, relpages, pg_relation_size(c.oid),
        pg_total_relation_size(c.oid), reloptions, indisprimary
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN pg_index ON indexrelid = c.oid
      WHERE relkind IN ('r', 'm', 'i') AND nspname !~ '^(pg_|information_schema)';
    $snapshot
    SELECT pg_sleep($INTERVAL);
    $snapshot
SQL
}
