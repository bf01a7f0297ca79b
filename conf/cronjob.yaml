# A nightly run on Kubernetes, in one pod, from the image in docker/.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: clausefunc-nightly
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 21600 # a night that could not start by 08:00 is left to the next
  jobTemplate:
    spec:
      activeDeadlineSeconds: 72000 # or one run that hangs would forbid all later ones
      backoffLimit: 3 # a rerun goes on from the last commit
      podFailurePolicy:
        rules:
          - action: FailJob # wrong options stay wrong
            onExitCodes: { operator: In, values: [2] }
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000
            # Otherwise each start would touch every file, and a night would open them all.
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: tag-corpus
              image: clausefunc:0.2.0 # put your registry in front
              imagePullPolicy: IfNotPresent
              command: [clausefunc, tag-corpus, /data/articles, --warehouse, /data/warehouse]
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              resources:
                requests: { cpu: "4", memory: 7Gi }
                limits: { cpu: "4", memory: 7Gi } # Spark takes as many cores as the limit allows
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              persistentVolumeClaim: { claimName: corpus }
