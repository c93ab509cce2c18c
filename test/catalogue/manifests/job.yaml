apiVersion: batch/v1
kind: Job
metadata:
  name: work
spec:
  parallelism: 2
  template:
    metadata:
      # Or the simulated node would finish the Pods at once, and parallelism would have nothing to act on.
      annotations: {kubectl-reconcile/phase: Running}
    spec:
      restartPolicy: Never
      containers:
        - {name: work, image: example.invalid/work:1}
