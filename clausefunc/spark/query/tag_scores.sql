WITH sides AS (
  SELECT *, explode(array_distinct(array_remove(array(gold, predicted), ''))) AS tag
  FROM {confusions}
), counts AS (
  SELECT experiment, grid, split, task, setup, context, category, tag,
    sum(if(gold = predicted, count, 0)) AS correct,
    sum(if(gold = tag, count, 0)) AS gold,
    sum(if(predicted = tag, count, 0)) AS predicted
  FROM sides
  GROUP BY ALL
)
SELECT *,
  try_divide(100 * correct, predicted) AS precision,
  try_divide(100 * correct, gold) AS recall,
  200 * correct / (gold + predicted) AS f1
FROM counts
