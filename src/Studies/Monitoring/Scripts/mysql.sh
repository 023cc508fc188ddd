#!/bin/sh
# Gathers what "indexsim import" needs from a MySQL or MariaDB server. It only reads.
# Run it on the server's machine at a busy time. Its arguments go to the client:
#
#   sh capture.sh --user=monitor --password
#   indexsim import captures --output db.json
#
INTERVAL=${INTERVAL:-600} # The seconds between the two snapshots.

capture() {
  client=$(command -v mariadb || command -v mysql) || { echo "There is no mariadb or mysql client." >&2; exit 1; }
  own="NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
  counts="COUNT_FETCH, COUNT_INSERT, COUNT_UPDATE, COUNT_DELETE"
  snapshot="
    SHOW GLOBAL STATUS WHERE Variable_name RLIKE '^(Uptime|Com_|Handler_|Innodb_|Threads_|Binlog_bytes)';
    SELECT OBJECT_SCHEMA, OBJECT_NAME, INDEX_NAME, $counts
      FROM performance_schema.table_io_waits_summary_by_index_usage WHERE OBJECT_SCHEMA $own;
    SELECT SUBSTRING_INDEX(FILE_NAME, '/', -2) AS FILE_NAME, COUNT_READ
      FROM performance_schema.file_summary_by_instance WHERE EVENT_NAME LIKE '%innodb_data_file';"

  # With --force, the rest is still gathered if the performance schema may not be read.
  "$client" "$@" --table --force > "$FOLDER/mysql.txt" <<SQL
    SHOW GLOBAL VARIABLES
      WHERE Variable_name RLIKE '^(innodb_|version|log_bin\$|sync_binlog|binlog_(format|row_image))';
    SELECT TABLE_SCHEMA, TABLE_NAME, ENGINE, ROW_FORMAT, TABLE_ROWS, DATA_LENGTH, INDEX_LENGTH, UPDATE_TIME
      FROM information_schema.TABLES WHERE TABLE_SCHEMA $own;
    SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, NON_UNIQUE, CARDINALITY
      FROM information_schema.STATISTICS WHERE TABLE_SCHEMA $own;
    $snapshot
    DO SLEEP($INTERVAL);
    $snapshot
SQL
}
