#!/usr/bin/env bash
# Packs a commit and installs it as artifacts/tools/COMMIT/indexsim, for the benchmarks.
set -euo pipefail
cd "$(dirname "$0")/.."
commit=${1:?Name a commit, such as HEAD.}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git archive "$commit" | tar -x -C "$scratch"
dotnet pack "$scratch/src/Cli" --output "$scratch/packages" --verbosity quiet -p:RunAnalyzers=false
rm -rf "artifacts/tools/$commit"
dotnet tool install IndexSim --tool-path "artifacts/tools/$commit" --source "$scratch/packages"
