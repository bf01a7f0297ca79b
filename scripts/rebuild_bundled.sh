#!/usr/bin/env bash
# Trains the bundled model anew, with the default settings. See README.md beside this file.
set -euo pipefail
data=${1:?give the folder that holds masc/ and craft/}

for layer in functions parser; do
  clausefunc train "$layer" "$data/masc/train" --supplement "$data/craft/train" \
    --dev "$data/masc/dev" --out "$(dirname "$0")/$layer" --overwrite
done
