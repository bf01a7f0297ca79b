"""Tagging as a stage of a pyspark.ml Pipeline."""

from collections.abc import Sequence

from pyspark.ml import Transformer
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import DataFrame

from clausefunc.spark.functions import add_sentences


class ClauseTagger(
    Transformer, HasInputCol, HasOutputCol, DefaultParamsReadable, DefaultParamsWritable
):
    """`add_sentences` as a Transformer. Saving one stores its models' paths, not their files."""

    models: Param[list[str]] = Param(
        Params._dummy(), "models", "model folders", TypeConverters.toListString
    )

    def __init__(
        self, *, inputCol: str = "text", outputCol: str = "sentences", models: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self._set(inputCol=inputCol, outputCol=outputCol, models=list(models))

    def _transform(self, dataset: DataFrame) -> DataFrame:
        models = self.getOrDefault(self.models)
        return add_sentences(dataset, self.getInputCol(), self.getOutputCol(), models=models)
