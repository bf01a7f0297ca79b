"""Put a warehouse in the catalog. Takes the options of `clausefunc register`.

spark-submit --properties-file conf/local.conf jobs/register.py \\
    --warehouse warehouse --schema news
"""

from clausefunc.cli import main

if __name__ == "__main__":
    main("register")
