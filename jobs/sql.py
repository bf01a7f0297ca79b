"""Query a warehouse. Takes the options of `clausefunc sql`.

spark-submit --properties-file conf/local.conf jobs/sql.py \\
    'SELECT count(*) FROM clauses' --warehouse warehouse
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("sql")
