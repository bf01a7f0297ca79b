# A standalone master and two workers:
#
#   docker compose -f docker/compose.yaml build
#   docker compose -f docker/compose.yaml up --detach
#   docker compose -f docker/compose.yaml run --rm tag
#
# The volumes stand in for shared storage. No port is published, as Spark has no login.
x-node: &node
  image: clausefunc:0.2.0
  pull_policy: never # the master's build makes it
  volumes:
    - data:/data
    - ../examples/articles:/articles:ro

services:
  master:
    <<: *node
    build: { context: .., dockerfile: docker/Dockerfile }
    command: spark-class org.apache.spark.deploy.master.Master --host master

  worker:
    <<: *node
    command: >
      spark-class org.apache.spark.deploy.worker.Worker spark://master:7077
      --cores 2 --memory 2g --work-dir /tmp/work
    depends_on: [master]
    deploy: { replicas: 2 }

  tag:
    <<: *node
    profiles: [jobs]
    command: >
      sh -c 'spark-submit --master spark://master:7077 --properties-file conf/cluster.conf
      --conf spark.executor.cores=2 --conf spark.driver.host=$$(hostname -i)
      jobs/tag_corpus.py /articles --warehouse /data/warehouse'
    depends_on: [worker]

volumes:
  data:
