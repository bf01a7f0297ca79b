"""Compact a warehouse. Takes the options of `clausefunc compact`.

spark-submit --properties-file conf/local.conf jobs/compact.py \\
    --warehouse warehouse
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("compact")
