SELECT doc_id, source, record_id,
  count(*) AS sentences,
  sum(size(tokens)) AS tokens,
  sum(size(clauses)) AS clauses,
  avg(size(clauses)) AS clauses_per_sentence,
  try_divide(
    sum(size(filter(clauses, c -> coalesce(c.kind NOT IN ('main', 'coordinate'), c.depth > 0)))),
    sum(size(clauses))
  ) AS dependent_clause_ratio,
  try_divide(sum(size(tokens)), sum(size(clauses))) AS mean_clause_length,
  avg(array_max(clauses.depth)) AS mean_depth,
  max(array_max(clauses.depth)) AS max_depth {kept}
FROM {sentences}
GROUP BY doc_id, source, record_id {kept}
