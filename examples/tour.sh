#!/usr/bin/env bash
# Tags the example articles into a warehouse (./warehouse, or the first argument), and queries it.
set -euo pipefail
warehouse=${1:-warehouse}

clausefunc tag-corpus "$(dirname "$0")/articles" --warehouse "$warehouse"
clausefunc sql "SELECT kind, marker, subject, lemma, own_text FROM clauses
                ORDER BY doc_id, sentence, clause" --warehouse "$warehouse"
