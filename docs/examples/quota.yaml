# A quota with room to spare, and a Job whose Pods start and end fast enough to race over its status.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
spec:
  hard: {pods: '1000'}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: batch
spec:
  suspend: true
  parallelism: 20
  completions: 200
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: work, image: example.invalid/work:1}
