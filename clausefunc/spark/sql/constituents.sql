SELECT doc_id, source, record_id, sentence, node, found.token_start, found.token_end,
  token_starts[found.token_start] AS char_start,
  token_ends[found.token_end - 1] AS char_end,
  substring(
    text,
    CAST(token_starts[found.token_start] - char_start + 1 AS INT),
    CAST(token_ends[found.token_end - 1] - token_starts[found.token_start] AS INT)
  ) AS text,
  found.label,
  tokens[found.head] AS head_word,
  nullif(regexp_extract(found.tags, '{grammatical}', 0), '') AS grammatical,
  nullif(regexp_extract(found.tags, '{form_function}', 0), '') AS form_function,
  nullif(regexp_extract(found.tags, '{topicalisation}', 0), '') AS topicalisation,
  nullif(regexp_extract(found.tags, '{miscellaneous}', 0), '') AS miscellaneous,
  found.given_tags, found.parent, found.clause, model_id, run_id {kept}
FROM {sentences}
LATERAL VIEW posexplode(constituents) numbered AS node, found
