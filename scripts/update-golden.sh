#!/usr/bin/env bash
# Rewrites the golden results and the expected output of the compaction scripts. Review the diff afterwards.
set -euo pipefail
cd "$(dirname "$0")/.."

export INDEXSIM_UPDATE_GOLDEN=1
dotnet test tests --filter 'FullyQualifiedName~GoldenTests|FullyQualifiedName~CompactionScriptTests'
git status --short tests
