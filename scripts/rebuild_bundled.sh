#!/usr/bin/env bash
# Trains the bundled model anew. See clausefunc/bundled/README.md.
#
#   scripts/rebuild_bundled.sh DIR [cuda]      DIR holds masc/ and craft/
set -euo pipefail
data=${1:?give the folder that holds masc/ and craft/}
device=${2:-cpu}
root=$(cd "$(dirname "$0")/.." && pwd)
text="$root/build/written.txt" # kept, so that an interrupted run goes on with the same text

train() {
  clausefunc train "$1" "$data/masc/train" --supplement "$data/craft/train" \
    --dev "$data/masc/dev" --out "$root/clausefunc/bundled/$1" --overwrite \
    --set device="$device" "${@:2}"
}

if [ ! -f "$text" ]; then
  mkdir -p "$root/build"
  python "$root/scripts/write_text.py" --device "$device" \
    "$data"/masc/text/train/* "$data"/craft/text/train/1[12]* >"$text.draft"
  mv "$text.draft" "$text"
fi
train functions
train parser --text "$text" --set hidden_size=96 --set epochs=23 --set batch_size=5000 \
  --set dropout=0.1 --set word_dropout=0.1 --set supplement_share=0.6
