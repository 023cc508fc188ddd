#!/bin/sh
# Runs each server on its real engine three times, and captures its monitoring output into the folder that is named:
# as it is, with three times the cache, and with one option changed.
set -eu
here=$(dirname "$0")
captures=${1:?Name a folder for the captures.}

capture() {
  dotnet run --project "$here/../../tools/Referee" -- capture "$here/servers/$name.json" "$@" < /dev/null
}

while read -r name cache option; do
  capture --folder "$captures/$name.base"
  capture --folder "$captures/$name.cache" --set "host.cache=$cache"
  capture --folder "$captures/$name.option" --set "engines.options.$option"
done < "$here/what-ifs.txt"
