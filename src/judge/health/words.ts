// The words that statuses use. Names and values are split into lower-case words first, so `app-ready` is `AppReady`.

const set = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** A condition that ends in one of these says that all is well when true, and that it is not when false. */
export const ESSENTIAL = set('ready available healthy success successful synced reconciled valid');
/** The same, where no Ready condition says otherwise. */
export const OUTCOMES = set(`accepted admitted programmed established installed applied synchronized deployed succeeded
  complete completed promoted compliant`);
/** Steps on the way, which show nothing when true. */
export const STEPS = set(`initialized created configured provisioned resolved refs scheduled bound approved issued
  validated verified registered connected attached published`);

export const FAILED = set('failed failure error errored degraded invalid unhealthy unavailable');
/** Likely, but not sure, to mean trouble. */
export const WORRYING = set(`fail failing failures errors err abort aborted rejected denied conflicted stuck blocked
  exceeded timeout expired lost missing unreachable backoff crash crashed fatal broken fallback warning yellow
  noncompliant unsuccessful inconclusive offline down stalled outdated terminal pressure killed stopped`);
export const BUSY = set(`pending creating updating upgrading progressing reconciling provisioning initializing
  configuring starting scaling`);
/** Likely, but not sure, to mean that work is unfinished. So is any other word in -ing that is not in WELL. */
export const UNFINISHED = set('progress inprogress unknown queued submitted new init requested partial partially');
export const PAUSED = set('paused suspended');
/** As the value of a field such as `phase`. */
export const WELL = set(`ready running active available healthy bound succeeded success successful complete completed
  synced synchronized reconciled green ok online operational serving working accepted admitted applied deployed
  installed established provisioned compliant valid exists done finished passed`);

/** A field that ends in one of these sums up a state. */
export const SUMMARIES = set('phase stage state status health result compliant');
/** A flag that has one of these is true when all is well. */
export const GOOD_FLAGS = set('ready healthy available synced succeeded success successful pass passed valid');
/** `upgradeAvailable` is news, and says nothing about health. */
export const NEWS = set('update updates upgrade upgrades version');
/** Fields that hold the past, or a copy of something else, and so say nothing of the present. */
export const NOT_THE_PRESENT = set('history previous spec template config params parameters provider events');

/** A kind whose name ends in one of these runs to an end, so while it is running it is unfinished. */
export const RUNS_ONCE = set('job run workflow backup restore migration build');

/** A count with one of these should equal the count without it, or with one of WANTED in its place. */
export const ACHIEVED = set('ready available updated healthy');
export const WANTED = set('desired expected');

export function wordsOf(text: string): string[] {
  return (text.replace('BackOff', 'Backoff').match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

export function hasAny(words: string[], ...sets: Array<ReadonlySet<string>>): boolean {
  return words.some((word) => sets.some((each) => each.has(word)));
}

/** As in `NoErrors` or `NotReady`. */
export function isNegated(words: string[]): boolean {
  return words.some((word) => word === 'no' || word === 'not' || word === 'non' || word === 'without');
}
