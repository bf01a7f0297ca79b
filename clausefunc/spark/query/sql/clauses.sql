SELECT doc_id, source, record_id, sentence, clause, found.*, model_id, run_id {kept}
FROM {sentences}
LATERAL VIEW posexplode(clauses) numbered AS clause, found
