const PYTHON_START = /Traceback \(most recent call last\):/;
const JAVA_START = /(?:^|(?<!:)\s)(?:[a-z]\w*\.){2,8}Kubernetes\w*Exception: /;
const CHAIN = /During handling of the above exception|The above exception was the direct cause/;
const JAVA_CAUSE = /(?:^|\s)(?:Caused by|Suppressed): /;
const BODY =
  /(?:^|\s)(?:File "[^"]*", line \d+|at [\w.$/<>]+\(|\.\.\. \d+ (?:more|common)|HTTP response (?:headers|body): |Reason: \w|- \.\w)|^\s+\S|^[\w.]+(?:Error|Exception)\b/;
/** The first line of a frame in a Go stack trace. The second, its file, is indented. */
const GO_FUNCTION =
  /^(?:panic$|(?:main|runtime|reflect|sync|time)\.\S+$|[\w.-]+\/[\w%./-]+\.(?:\(|\w+(?:$|\[\.\.\.\])))/;

/**
 * Tracks the lines under a logged message, to distinguish a stack trace that repeats its 409 from a line with a new
 * one.
 */
export class StackTrace {
  #begun = false;
  #chained = false;
  #inside = false;

  /** A new message has begun. */
  reset(): void {
    this.#begun = this.#chained = this.#inside = false;
  }

  /** `repeats`: a 409 on this line may repeat the message's. `fresh`: this line begins an unrelated stack trace. */
  take(line: string, hasConflict: boolean): {recognised: boolean; repeats: boolean; fresh: boolean} {
    const cause = JAVA_CAUSE.test(line);
    const starts = !cause && (PYTHON_START.test(line) || JAVA_START.test(line));
    const fresh = starts && this.#begun && !this.#chained;
    if (starts) [this.#begun, this.#inside, this.#chained] = [true, true, false];
    const chains = CHAIN.test(line);
    this.#chained ||= chains;
    const repeats = this.#inside || cause;
    if (hasConflict) this.#inside = false;
    const recognised = starts || chains || cause || BODY.test(line) || GO_FUNCTION.test(line);
    return {recognised, repeats, fresh};
  }
}
