/** What `explain` prints and docs/rules.md shows. Backticks mark code. */
export interface Explanation {
  /** One short line, for the list of rules. */
  summary: string;
  meaning: string;
  causes: string[];
  fix: string;
  /** Only where the rule's own severity doesn't tell it all. */
  severity?: string;
}

export const EXPLANATIONS: Record<string, Explanation> = {
  'controller-crashed': {
    summary: 'The controller exits by itself.',
    meaning:
      'The controller that `-- COMMAND` started exited, and the tool had not stopped it. The finding holds its exit status and last lines of output. An exit that says "leader election lost" is the right answer to a slow machine or API server, and makes the run inconclusive instead.',
    causes: [
      'An error from the API server, such as a 409 or a dropped connection, is treated as fatal.',
      'A panic on a field that is absent, or an object that has just been deleted.',
      'The command puts the controller in the background and returns.',
    ],
    fix: 'Retry a failed reconcile instead of ending the process. Give a command that stays in the foreground.',
  },
  'write-stuck': {
    summary: 'The same write keeps failing.',
    meaning:
      'One write has failed 5 times in a row (3, over half of `--timeout`), and nothing shows that it is no longer wanted. The failures must span 10s or a third of `--timeout`, whichever is less; 2s if the request is invalid. A write to a deleted object or a terminating namespace is not needed, and nor is a create that only makes sure that an object exists. It takes the tap or an audit log to see this.',
    causes: [
      'The controller builds an object that the server will never accept (422).',
      'RBAC, a quota or an admission policy forbids the request (403).',
      'Each retry sends the same old resourceVersion.',
      "The cache's selector hides the object, so the controller keeps creating it.",
      'An unforced apply sets a field that another field manager owns.',
    ],
    fix: "Start from the server's message in the finding. Mend the object or the permission, read again before each retry, adopt what exists, or force the apply. Report in status an error that retrying can't cure.",
  },
  'conflict-terminal': {
    summary: 'After a 409 the controller gives up.',
    meaning:
      'After a Conflict or AlreadyExists the write is not tried again, and the object stays failed, out of date or unlike a fresh one. A 409 that needed no retry is not a finding.',
    causes: [
      'The error is logged and swallowed, so nothing queues the object again.',
      'Any error sets a failed phase or condition that later reconciles treat as final.',
    ],
    fix: 'A 409 is never final. Return the error, or requeue, so that the next reconcile starts from a fresh read.',
  },
  'path-dependent': {
    summary: "The end state differs from a fresh object's.",
    meaning:
      'After the whole `--timeout`, the target or its children still differ from those of a fresh object with the same spec: a field has another value, or a child is missing or left over. What differs between fresh objects is masked, and residue such as a revision counter is no fault. Only a stress run can show this.',
    causes: [
      'An update is dropped while a reconcile is under way.',
      'The controller acts on what changed, so an event that it misses stays undone.',
      'It merges what is wanted into what is there, and never takes a field away.',
      "It compares with a stale cache, and doesn't watch the child or input to look again.",
      'It keeps state by name and not by UID, or records a step as done before it is.',
    ],
    fix: 'Derive every child, whole, from the latest spec on every reconcile, and watch all that the reconcile reads. If the difference is meant, declare it under `intent` in reconcile.yaml, as `ignore`, `creationOnly` or `retained`.',
  },
  'not-converged': {
    summary: 'The latest generation is not reached in time.',
    meaning:
      'The status is still not current after `--timeout`, or says that the object has stalled. If no controller shows any sign of life, the run is inconclusive instead.',
    causes: [
      'An event was dropped, or a failed reconcile was not retried.',
      'Some path through the reconcile returns without writing observedGeneration.',
      'The object waits for something that never comes, or the controller is only slow.',
    ],
    fix: 'Queue the key on every event, requeue on every error, and write the generation that was reconciled to status. If the controller is only slow, raise `--timeout`. If health is told by a condition of your own, name it in `intent.readyCondition`.',
  },
  'duplicate-child': {
    summary: 'An extra active child remains.',
    meaning:
      'After `--timeout`, an active child with a generated name remains beside those that a fresh object has. Inactive ones, such as a ReplicaSet at zero, are residue. Only a stress run can show this.',
    causes: [
      "The child was created again because the cache didn't show the first yet.",
      'The reply to a create was lost, or the controller died before it recorded the name.',
    ],
    fix: 'Give the child a fixed name, so that a second create fails, or list the children and delete the surplus. If they are meant to stay, add the kind to `intent.retained`.',
  },
  'orphaned-child': {
    summary: 'A child outlives its deleted parent.',
    meaning:
      'A child with no owner is still there `--timeout` after its parent was deleted. Only a stress run can show this.',
    causes: [
      'The child was created with no owner reference.',
      'Clean-up is done on the delete event, which a controller can miss, and not under a finalizer.',
    ],
    fix: 'Give the child an owner reference. Where it can have none, delete it under a finalizer on the parent. If it is meant to stay, add the kind to `intent.retained`.',
  },
  'stuck-finalizer': {
    summary: 'Deletion never ends.',
    meaning: 'In a stress run, a finalizer still holds a deleted target or child after `--timeout`.',
    causes: [
      'The clean-up fails on what is already gone, or was never created.',
      'A 409 on removing the finalizer is not retried.',
      'A predicate filters out the update that sets deletionTimestamp.',
    ],
    fix: 'Take NotFound for success when cleaning up, and requeue until the finalizer is off. If the clean-up is only slow, raise `--timeout`.',
  },
  'drift-unrepaired': {
    summary: 'A deleted or edited child is not put back.',
    severity: 'error or warning',
    meaning:
      'The `drift` scenario deleted or edited a child. It is an error if a deleted child never returns, or an edit to a field in `intent.enforced` stays. It is a warning if any other edit stays, or if the repair came only once the parent was annotated or the controller restarted.',
    causes: [
      "The controller doesn't watch the child's kind, or a predicate filters its events out.",
      'It returns early when observedGeneration is current.',
      'It takes its own record for proof that the child exists.',
    ],
    fix: "Watch the child's kind and reconcile its owner, as controller-runtime's `Owns` does. Compare each child with the spec on every reconcile. If others may edit the field, add it to `intent.ignore`.",
  },
  'field-fight': {
    summary: 'Two writers keep undoing each other.',
    meaning:
      "With no new input, one writer undoes another's change to a field three times, with at most 5 minutes between turns. The tool's own writes don't count. The finding names the field, the values and the writers.",
    causes: [
      'A controller sets `spec.replicas` on a workload that an autoscaler also scales.',
      'A controller overwrites a whole object, and with it what another injects, such as a CA bundle.',
      'Two controllers, or two versions of one, manage the same object.',
    ],
    fix: 'Give the field one owner: have the other writer leave it as it finds it, or omit it from its apply.',
  },
  'hot-loop': {
    summary: 'Writes go on with no new input.',
    meaning:
      'Writes to one object, less than 5s apart, go on with no new input: only timestamps or order change, states cycle, nothing changes, or the same fields of a converged object take new values twice a second or more. A loop that soon ends by itself is not one, and nor is a steady heartbeat 5s or more apart. Writes that change nothing are not stored, so a watch alone misses them.',
    causes: [
      'Every reconcile writes a timestamp, a counter or a random value, which triggers the next.',
      'A list is built from a map, in a new order each time.',
      "The wanted object lacks the server's defaults, so it never equals the stored one.",
    ],
    fix: "Write only when something has changed. Sort lists, leave the server's defaults out of the comparison, and set a timestamp only with another change, or at most every 5s. A field that is meant to keep moving goes in `intent.ignore`.",
  },
  'metadata-rollout': {
    summary: 'A label or annotation change rolls a child.',
    meaning:
      "On a settled, undrifted tree, someone changes only a label or annotation of the target or an input, and a child is then replaced, or its spec or data changes. Copying labels down to a child's own metadata is fine. In a watch, the child must change within 5s, or twice `--quiet-period` if that is more.",
    causes: [
      "The child holds an input's resourceVersion or generation, or a hash of the whole object.",
      'Every reconcile writes the time or a random value into the child.',
      "The parent's labels or annotations are copied into a Pod template.",
    ],
    fix: "Derive the child from the input's spec or data alone. If the rollout is meant, add the child's field to `intent.ignore`.",
  },
  'conflict-storm': {
    summary: 'Many 409s on one object, which recovers.',
    meaning:
      "One object draws 30 409s within a minute, and writes do get through. Nothing is lost, but the work is wasted and slows every writer. 409s on Leases and Events, and those during a stress run's own bursts and faults, don't count.",
    causes: [
      'Several writers each update the whole object.',
      'A controller writes it several times in one reconcile, or again before its cache has caught up.',
      'Many creates are charged to one ResourceQuota at once.',
    ],
    fix: 'Write it less often and from fewer places, or patch only the fields that each writer owns.',
  },
  'stale-write': {
    summary: "An older generation's value is written back.",
    meaning:
      "observedGeneration goes down, or the controller sets a child's field back to a value that the spec had only in an older generation. It is a warning because the end state may still be right.",
    causes: [
      'A write computed from an old read is sent with no resourceVersion, or with a newer one pasted in.',
      'Two workers or replicas handle one object, and the slower finishes last.',
    ],
    fix: 'Send the resourceVersion that was read, compute the write again after a Conflict, and reconcile each object on one worker at a time.',
  },
  'overlapping-writes': {
    summary: 'One client writes one object twice at once.',
    meaning:
      'One client has two writes in flight on one object, so the older can win. It takes the tap or an audit log to see this.',
    causes: [
      'Event handlers write directly, or start a task each, with no keyed work queue.',
      'Two replicas run with no leader election.',
    ],
    fix: 'Route every event through one work queue keyed by object, wait for each write before the next, and elect a leader.',
  },
  'premature-ready': {
    summary: 'Ready is claimed before the children are done.',
    meaning:
      'Ready is claimed for a generation, and within 10s, with no new input, the controller creates a direct child or changes its spec or data. Whoever waited for Ready went ahead too soon.',
    causes: [
      'Status is written before the children.',
      "observedGeneration is moved up while the previous generation's Ready is left true.",
    ],
    fix: 'Write the children first, and observedGeneration with Ready last.',
  },
  'max-conflicts': {
    summary: 'More Conflicts than `--max-conflicts` allows.',
    severity: 'error',
    meaning:
      "The run had more Conflicts than `--max-conflicts N` allows; without that flag there is no limit. AlreadyExists, the tool's own 409s and those under an injected fault are not counted. If no source sees every 409, a run within the limit is inconclusive.",
    causes: [
      'A change made the controller write more often, or from a staler cache.',
      'The limit is too tight: correct controllers get Conflicts too, and the number varies between runs.',
    ],
    fix: "Read the report's episodes for the contended object and the cause. Patch instead of updating, or write less often. To accept them, raise the limit or leave the flag out: `--allow` doesn't take this name.",
  },
};
