import {isDeepStrictEqual} from 'node:util';
import {classOfPath, diffObjects, isContent, type Edit} from '../../../model/diff.js';
import {nameOf, type KubeObject} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import {hasCode} from '../../../kube/api-error.js';
import {clip} from '../../../model/lines.js';
import {UserError} from '../../../model/user-error.js';
import {systemClock, type Clock} from '../../../process/clock.js';
import {lacksAccount, type Copy} from './copy.js';
import {isCustom} from '../subject/definitions.js';
import {located} from '../subject/origin.js';
import type {Manifest} from '../subject/subject.js';
import {Spec} from '../values/spec.js';

const LONGEST_REASON = 80;
/** How often a dry run is made that keeps meeting the controller's own writes. */
const MOST_TRIES = 10;
const RETRY_MS = 100;
/** How long a webhook that can't be reached is waited for. */
const OUTAGE_MS = 15_000;
/** A webhook that fails so often on one value, and answers for another in between, is failing because of the value. */
const FAILURES_OF_A_VALUE = 3;

/** What the server would store, or why it would refuse. Undefined if it can't say yet. */
type Answer = KubeObject | string | undefined;

/** Tries specs out on the server, with dry runs, so that no trial meets one that it refuses. */
export class ServerDryRun {
  /** The specs that can't be used, and why. */
  readonly dropped = new Map<Spec, string>();
  /** What a create would store, for the object that each spec varies. */
  readonly #fresh: Array<{spec: Spec; manifest: Manifest; base: KubeObject; varied: KubeObject; noise: Set<string>}> =
    [];
  #outageSince?: number;

  constructor(
    private readonly base: Spec,
    private readonly clock: Clock = systemClock,
  ) {}

  /** `copy` must be empty. */
  async creates(copy: Copy, specs: Spec[]): Promise<void> {
    const {base} = this;
    for (const manifest of copy.manifests) {
      const why = await this.#dryRun(copy, base, manifest);
      if (typeof why !== 'string') continue;
      const own = await this.#dryRun(copy, new Spec(base.subject, new Map()), manifest);
      if (typeof own === 'string')
        throw new UserError(located(manifest.object, `The server rejects ${nameOf(manifest.object)}: ${own}.`));
      this.#refuse(base, `${nameOf(manifest.object)} with`, why);
    }
    const changes = specs.flatMap((spec) => spec.manifestsChangedFrom(base).map((manifest) => ({spec, manifest})));
    for (const {spec, manifest} of changes) {
      const [varied, plain, again] = await Promise.all(
        [spec, base, base].map((each) => this.#dryRun(copy, each, manifest)),
      );
      if (typeof varied === 'string') this.#refuse(spec, `${nameOf(manifest.object)} with`, varied);
      else if (typeof varied === 'object' && typeof plain === 'object' && typeof again === 'object') {
        this.#fresh.push({
          spec,
          manifest,
          base: plain,
          varied,
          noise: new Set(diffObjects(plain, again).map(({path}) => path)),
        });
      }
    }
  }

  /** Why the server would refuse to create the target with this spec. `copy` must be empty. */
  async refusalOf(copy: Copy, spec: Spec): Promise<{brief: string; message: string} | undefined> {
    const why = await this.#dryRun(copy, spec, spec.subject.target);
    return typeof why === 'string' ? {brief: `the server rejects it: ${briefly(why)}`, message: why} : undefined;
  }

  /** Tries the update between the base and a spec, from whichever of the two `copy` has. */
  async update(copy: Copy, spec: Spec): Promise<void> {
    for (const manifest of spec.manifestsChangedFrom(this.base)) await this.#update(copy, spec, manifest);
  }

  async #update(copy: Copy, spec: Spec, manifest: Manifest): Promise<void> {
    const forwards = copy.spec === this.base;
    const [before, after] = await this.#fromOneVersion(copy, forwards ? spec : this.base, manifest);
    if (typeof after === 'string') return this.#refuse(spec, forwards ? 'an update to' : 'an update back from', after);
    const fresh = this.#fresh.find((each) => each.spec === spec && each.manifest === manifest);
    if (!fresh || typeof after !== 'object' || typeof before !== 'object') return;
    // Defaults that the server sets once, from another field, would be blamed on the controller.
    const moved = (from: KubeObject, to: KubeObject): Edit[] =>
      diffObjects(from, to).filter(({path, segments}) => isContent(classOfPath(segments)) && !fresh.noise.has(path));
    const updated = new Set(moved(before, after).map(({path}) => path));
    const created = forwards ? moved(fresh.base, fresh.varied) : moved(fresh.varied, fresh.base);
    // A field doesn't move if the controller has written that very value into the spec already.
    const odd = created.find(
      (edit) => !updated.has(edit.path) && !isDeepStrictEqual(valueAt(after, edit.segments), edit.after),
    );
    if (odd === undefined) return;
    const who = isCustom(manifest.type) ? 'a mutating webhook' : 'the API server itself';
    const advice = spec.isGuess ? '' : `. Set ${odd.path} in the manifest to have this value tried`;
    this.dropped.set(spec, `${who} sets ${odd.path} differently on an update${advice}`);
  }

  /** The object as it is and as `to` would make it, with no write by the controller between the two. */
  async #fromOneVersion(copy: Copy, to: Spec, manifest: Manifest): Promise<[before: Answer, after: Answer]> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const after = await this.#dryRun(copy, to, manifest);
      if (typeof after !== 'object') return [undefined, after];
      const before = await this.#dryRun(copy, copy.spec as Spec, manifest);
      // A dry run answers with the version that it began from.
      if (typeof before !== 'object' || before.metadata.resourceVersion === after.metadata.resourceVersion)
        return [before, after];
    }
    return [undefined, undefined];
  }

  /** Neither a lost race nor a webhook that is down says anything about the value. */
  async #dryRun(copy: Copy, spec: Spec, manifest: Manifest): Promise<Answer> {
    const control = copy.spec ?? this.base;
    for (let conflicts = 0, failures = 0; conflicts < MOST_TRIES; await this.clock.sleep(RETRY_MS)) {
      try {
        const stored = await copy.dryRun(spec, manifest);
        this.#outageSince = undefined;
        return stored;
      } catch (error) {
        if (hasCode(error, 409) && error.reason === 'Conflict') conflicts++;
        else if (!isWebhookFailure(error)) return refusalOf(error, manifest);
        else if (spec !== control && (await copy.dryRun(control, manifest).catch(() => undefined))) {
          if (++failures === FAILURES_OF_A_VALUE) return refusalOf(error, manifest);
        } else if (this.clock.now() - (this.#outageSince ??= this.clock.now()) > OUTAGE_MS) return undefined;
      }
    }
    return undefined;
  }

  #refuse(spec: Spec, what: string, why: string): void {
    if (!spec.isGuess) throw new UserError(`The server rejects ${what} ${spec.toString()}: ${why}. Change that value.`);
    this.dropped.set(spec, `the server rejects ${what.startsWith('an update') ? 'the update' : 'it'}: ${briefly(why)}`);
  }
}

/** A refusal, less the object's name. */
export function briefly(refusal: string): string {
  return clip(refusal.replace(/^.*? is invalid: /, ''), LONGEST_REASON);
}

/** The server could not get an answer from it, which is not the same as an answer of no. */
function isWebhookFailure(error: unknown): boolean {
  return hasCode(error, 500) && /failed calling webhook|conversion webhook for .* failed/.test(error.message);
}

function refusalOf(error: unknown, manifest: Manifest): string | undefined {
  if (lacksAccount(error)) return undefined;
  if (!hasCode(error, 400, 403, 409, 422, 500)) throw error;
  // The server quotes the value that it refuses.
  return manifest.object.kind === 'Secret' && error.code !== 403
    ? error.reason || 'Invalid'
    : error.message.replace(/\.$/, '');
}
