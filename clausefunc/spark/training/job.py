"""Training on Spark, which reads the corpus and gives each of the learner's groups a task."""

import pickle
from collections.abc import Mapping, Sequence

from pyspark.sql import SparkSession

from clausefunc.learners.checkpoints import Checkpoints
from clausefunc.models import Model, Parts
from clausefunc.reading.paths import File
from clausefunc.spark.progress import showing
from clausefunc.spark.session import storage_of
from clausefunc.spark.training.corpora import read_corpus
from clausefunc.taggers import training
from clausefunc.taggers.fitting import FitGroup
from clausefunc.taggers.learner import Learner
from clausefunc.taggers.training import Data, Request


def train(spark: SparkSession, request: Request) -> Model:
    def read(files: Mapping[str, Sequence[File]], learner: Learner, saved: Checkpoints) -> Data:
        corpus = read_corpus(
            spark, files, request.options, learner.layer, learner.needs, request.max_rejects
        )

        def distribute(groups: Sequence[str], fit_group: FitGroup) -> list[Parts]:
            jobs = corpus.run_jobs(groups, lambda *given: [pickle.dumps(fit_group(*given))])
            with showing(spark, f"training on {corpus.sentences:,} sentences", saved.progress):
                return [pickle.loads(row.result) for row in jobs.collect()]

        return Data((corpus.digest, corpus.splits), distribute)

    return training.train(request, storage_of(spark), read)
