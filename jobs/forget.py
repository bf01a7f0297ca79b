"""Erase documents from a warehouse. Takes the options of `clausefunc forget`.

spark-submit --properties-file conf/local.conf jobs/forget.py \\
    DOC_ID --warehouse warehouse
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("forget")
