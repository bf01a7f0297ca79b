# Build from the repository's root: docker build -f docker/Dockerfile -t clausefunc .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/source
RUN pip install --no-cache-dir /tmp/source && rm -rf /tmp/source

RUN useradd --create-home --uid 1000 spark && install -d -o spark /data
USER spark
WORKDIR /home/spark
ENV SPARK_HOME=/usr/local/lib/python3.11/site-packages/pyspark

# Fetch Delta's jars and compile the tagging kernels now, so that containers start ready.
RUN clausefunc starter . && clausefunc sql "SELECT size(tag_clauses('We left.'))"

CMD ["clausefunc", "--help"]
