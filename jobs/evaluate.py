"""Score a model. Takes the options of `clausefunc evaluate`.

spark-submit --properties-file conf/local.conf jobs/evaluate.py \\
    testb3 --model model --warehouse results
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("evaluate")
