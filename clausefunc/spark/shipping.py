"""Getting the large files of a pipeline's models to the executors, once for each."""

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from pyspark import SparkFiles
from pyspark.sql import SparkSession

from clausefunc.models import Model
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.registry import learner_of

_sent: WeakKeyDictionary[SparkSession, set[str]] = WeakKeyDictionary()  # model ids


def ship(spark: SparkSession, pipeline: Pipeline) -> Pipeline:
    """The pipeline as a UDF should hold it. Only the driver may have to download a base model."""
    chosen = {layer: _shipped(spark, model) for layer, model in pipeline.chosen.items()}
    return replace(pipeline, chosen=chosen)


def _shipped(spark: SparkSession, model: Model) -> Model:
    cached_file = learner_of(model).cached_file
    if cached_file is None:
        return model
    file, sent = cached_file(model), _sent.setdefault(spark, set())
    if model.id not in sent:
        if isinstance(spark, SparkSession):
            spark.sparkContext.addFile(file.as_uri())
        else:  # Spark Connect's session is of another class, and has no context
            spark.addArtifact(str(file), file=True)
        sent.add(model.id)
    return replace(model, shipped_file=partial(SparkFiles.get, file.name))
