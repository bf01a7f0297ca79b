-- `substring` reads all of its string, so a node's text is cut from only the pages that it is on.
-- Names with a space cannot clash with a kept column.
WITH paged AS (
  SELECT *, regexp_extract_all(text, '(?s).{{1,1000}}', 0) AS `text pages` FROM {sentences}
), nodes AS (
  SELECT *,
    CAST(token_starts[found.token_start] - char_start AS INT) AS `text start`,
    CAST(token_ends[found.token_end - 1] - char_start AS INT) AS `text end`,
    `text start` div 1000 AS `pages before`
  FROM paged
  LATERAL VIEW posexplode(constituents) numbered AS node, found
)
SELECT doc_id, source, record_id, sentence, node, found.token_start, found.token_end,
  token_starts[found.token_start] AS char_start,
  token_ends[found.token_end - 1] AS char_end,
  substring(
    array_join(slice(`text pages`, `pages before` + 1, `text end` div 1000 - `pages before` + 1), ''),
    `text start` % 1000 + 1,
    `text end` - `text start`
  ) AS text,
  found.label,
  tokens[found.head] AS head_word,
  nullif(regexp_extract(found.tags, '{grammatical}', 0), '') AS grammatical,
  nullif(regexp_extract(found.tags, '{form_function}', 0), '') AS form_function,
  nullif(regexp_extract(found.tags, '{topicalisation}', 0), '') AS topicalisation,
  nullif(regexp_extract(found.tags, '{miscellaneous}', 0), '') AS miscellaneous,
  found.given_tags, found.parent, found.clause, model_id, run_id {kept}
FROM nodes
