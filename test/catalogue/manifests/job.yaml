apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: work, image: example.invalid/work:1}
