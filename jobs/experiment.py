"""Run an experiment. Takes the options of `clausefunc experiment`.

spark-submit --properties-file conf/local.conf jobs/experiment.py \\
    conf/clause-tables.toml --data corpora --warehouse results
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("experiment")
