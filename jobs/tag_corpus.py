"""Tag what is new or changed. Takes the options of `clausefunc tag-corpus`.

spark-submit --properties-file conf/local.conf jobs/tag_corpus.py \\
    articles/ --warehouse warehouse
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("tag-corpus")
