#!/usr/bin/env bash
# Regenerates docs/scenario.schema.json and the pages of docs/reference from the declarations of settings and metrics.
set -euo pipefail
cd "$(dirname "$0")/.."

dotnet run --project src/Cli -- schema --output docs/scenario.schema.json
INDEXSIM_UPDATE_REFERENCE=1 dotnet test tests --filter 'FullyQualifiedName~IndexSim.Tests.ReferenceTests'
git status --short docs
