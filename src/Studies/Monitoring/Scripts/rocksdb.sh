#!/bin/sh
# Gathers what "indexsim import" needs from a RocksDB database. It only reads.
# Run it at a busy time, and name the folder that has the database's LOG and OPTIONS files:
#
#   sh capture.sh /var/lib/rocksdb
#   indexsim import captures --output db.json
#
# RocksDB counts reads only if the program has set Options.statistics.
INTERVAL=${INTERVAL:-1900} # The seconds to watch. They must hold two dumps or more, one every stats_dump_period_sec.

capture() {
  log=${1:?Name the folder of the database.}/LOG
  start=$(wc -l < "$log") || exit 1
  sleep "$INTERVAL"

  # An entry starts with the date. This keeps the options, the new files' sizes and the dumps since the start.
  awk -v start="$start" '
    /^[0-9][0-9][0-9][0-9]\// {
      isDump = /DUMPING STATS|STATISTICS:/ || NF <= 3
      keep = /Options|table_factory|RocksDB version|table_file_creation/ || (isDump && NR > start)
    }
    keep' "$log" > "$FOLDER/LOG"
  for options in "$1"/OPTIONS-*[0-9]; do :; done
  [ ! -f "$options" ] || cp "$options" "$FOLDER"
}
