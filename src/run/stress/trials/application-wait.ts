/** The message for a controller that waits for its application. `judged` says what was judged all the same. */
export function explainApplicationWait(evidence: string, judged: string): string {
  const reply = evidence.startsWith('it keeps running')
    ? ' A reply for that command, under exec in reconcile.yaml, may let it go on.'
    : '';
  return `The controller is waiting for its application, which does not run here or can't be reached; ${evidence}. ${judged}${reply} To judge the rest, deploy the operator on a cluster that runs Pods, and run this there without --sandbox and without -- COMMAND.`;
}
