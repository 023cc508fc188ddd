
FOLDER=${FOLDER:-captures} # Where the files go.
DRIVE=${DRIVE:-}           # The database's drive, such as /dev/nvme0, to read its wear. That needs root.

mkdir -p "$FOLDER" || exit 1
if [ -n "$(ls -A "$FOLDER")" ]; then
  echo "$FOLDER has files in it already. Move them, or set FOLDER to another." >&2
  exit 1
fi

echo "Watching for $INTERVAL seconds." >&2
if command -v iostat > /dev/null; then
  LC_ALL=C iostat -x "$INTERVAL" 2 > "$FOLDER/iostat.txt" &
fi

if [ -n "$DRIVE" ]; then
  smartctl --info --attributes "$DRIVE" > "$FOLDER/smartctl.txt"
fi

capture "$@"
wait
echo "Now run: indexsim import $FOLDER --output db.json" >&2
