SELECT doc_id, source, record_id, sentence, token, word AS text, pos[token] AS pos,
  token_starts[token] AS char_start, token_ends[token] AS char_end, model_id, run_id {kept}
FROM {sentences}
LATERAL VIEW posexplode(tokens) numbered AS token, word
