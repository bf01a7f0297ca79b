"""Train a model. Takes the options of `clausefunc train`.

spark-submit --properties-file conf/local.conf jobs/train.py \\
    clauses train3 --learner memory --out model
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("train")
