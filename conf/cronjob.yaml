# A nightly run on Kubernetes, in one pod, from the image in docker/.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: clausefunc-nightly
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3 # a rerun goes on from the last commit
      template:
        spec:
          restartPolicy: Never
          securityContext: { fsGroup: 1000 }
          containers:
            - name: tag-corpus
              image: clausefunc:latest
              command: [clausefunc, tag-corpus, /data/articles, --warehouse, /data/warehouse]
              args: [--conf, "spark.master=local[4]"]
              resources:
                requests: { cpu: "4", memory: 7Gi }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              persistentVolumeClaim: { claimName: corpus }
