# Each Pod runs one shard in its own sandbox, so it needs no access to the cluster. The image is yours: Node.js, this
# plugin, your controller, its reconcile.yaml in the working folder and, to spare the downloads, a filled cache.
#
#   kubectl create -f indexed-job.yaml
#   kubectl wait job/reconcile-stress --for=condition=Complete --timeout=20m
#   kubectl patch job/reconcile-verdict --type merge -p '{"spec":{"suspend":false}}'
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: reconcile-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: reconcile-stress
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: stress
          image: example.invalid/my-operator-tests:1
          command:
            - sh
            - -c
            # Fail (1) and inconclusive (3) are for the merge to report.
            - |
              kubectl-reconcile stress --sandbox --shard auto --record "$RESULTS/shard-$JOB_COMPLETION_INDEX.jsonl"
              case $? in 0 | 1 | 3) ;; *) exit 2 ;; esac
          env:
            # The same as completions. Kubernetes gives a Pod only its index.
            - {name: JOB_COMPLETIONS, value: '3'}
            - {name: RESULTS, value: /results}
          resources:
            requests: {cpu: '2', memory: 2Gi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: reconcile-results}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: reconcile-verdict
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: verdict
          image: example.invalid/my-operator-tests:1
          command: [sh, -c, 'kubectl-reconcile check "$RESULTS"/shard-*.jsonl --report "$RESULTS/report.json"']
          env:
            - {name: RESULTS, value: /results}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: reconcile-results}
