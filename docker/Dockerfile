# Build from the repository's root: docker build -f docker/Dockerfile -t clausefunc:0.2.0 .
# For another Spark, add: --build-arg SPARK=3.5
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/*

ARG SPARK=4.2
COPY . /tmp/source
RUN pip install --no-cache-dir /tmp/source "pyspark==${SPARK}.*" && rm -rf /tmp/source

RUN useradd --create-home --uid 1000 spark && install -d -o spark /data
# By number, so that Kubernetes can tell that it is not root.
USER 1000
WORKDIR /home/spark
ENV HOME=/home/spark SPARK_HOME=/usr/local/lib/python3.11/site-packages/pyspark

# Fetch Delta's jars and compile the tagging kernels now, so that containers start ready.
RUN clausefunc starter . && clausefunc sql "SELECT size(tag_sentences('We left.'))"

CMD ["clausefunc", "--help"]
