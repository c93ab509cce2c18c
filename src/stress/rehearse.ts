import {classOfPath, diffObjects, isContent} from '../history/diff.js';
import {nameOf, type KubeObject} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {clip} from '../report/words.js';
import {UserError} from '../user-error.js';
import {lacksAccount, type Copy} from './lab/copy.js';
import type {Manifest} from './subject/subject.js';
import {Spec} from './values/spec.js';

const LONGEST_REASON = 80;

/** Tries specs out on the server, with dry runs, so that no trial meets one that it refuses. */
export class Rehearsal {
  /** The specs that can't be used, and why. */
  readonly dropped = new Map<Spec, string>();
  /** What a create would store, for the object that each spec varies. */
  readonly #fresh = new Map<Spec, {base: KubeObject; varied: KubeObject; noise: Set<string>}>();

  constructor(private readonly base: Spec) {}

  /** `copy` must be empty. */
  async creates(copy: Copy, specs: Spec[]): Promise<void> {
    const {base} = this;
    for (const manifest of copy.manifests) {
      const why = await rehearse(copy, base, manifest);
      if (typeof why !== 'string') continue;
      const own = await rehearse(copy, new Spec(base.subject, new Map()), manifest);
      if (typeof own === 'string') throw new UserError(`The server rejects ${nameOf(manifest.object)}: ${own}.`);
      this.#refuse(base, `${nameOf(manifest.object)} with`, why);
    }
    for (const spec of specs) {
      const manifest = spec.field?.of as Manifest;
      const [varied, plain, again] = await Promise.all(
        [spec, base, base].map((each) => rehearse(copy, each, manifest)),
      );
      if (typeof varied === 'string') this.#refuse(spec, `${nameOf(manifest.object)} with`, varied);
      else if (typeof varied === 'object' && typeof plain === 'object' && typeof again === 'object') {
        this.#fresh.set(spec, {base: plain, varied, noise: new Set(diffObjects(plain, again).map(({path}) => path))});
      }
    }
  }

  /** Tries the update between the base and a spec, from whichever of the two `copy` has. */
  async update(copy: Copy, spec: Spec): Promise<void> {
    const manifest = spec.field?.of as Manifest;
    const forwards = copy.spec === this.base;
    const after = await rehearse(copy, forwards ? spec : this.base, manifest);
    if (typeof after === 'string') return this.#refuse(spec, forwards ? 'an update to' : 'an update back from', after);
    const before = await rehearse(copy, copy.spec as Spec, manifest);
    const fresh = this.#fresh.get(spec);
    if (!fresh || typeof after !== 'object' || typeof before !== 'object') return;
    // Defaults that the server sets once, from another field, would be blamed on the controller.
    const moved = (from: KubeObject, to: KubeObject): string[] =>
      diffObjects(from, to).flatMap(({path, segments}) =>
        isContent(classOfPath(segments)) && !fresh.noise.has(path) ? path : [],
      );
    const [updated, created] = [
      moved(before, after),
      forwards ? moved(fresh.base, fresh.varied) : moved(fresh.varied, fresh.base),
    ];
    const odd = created.find((path) => !updated.includes(path));
    if (odd !== undefined) this.dropped.set(spec, `the API server itself sets ${odd} differently on an update`);
  }

  #refuse(spec: Spec, what: string, why: string): void {
    if (!spec.isGuess)
      throw new UserError(`The server rejects ${what} ${spec.toString()}: ${why}. Change that --vary.`);
    this.dropped.set(
      spec,
      `the server rejects ${what.startsWith('an update') ? 'the update' : 'it'}: ${clip(why.replace(/^.*? is invalid: /, ''), LONGEST_REASON)}`,
    );
  }
}

/** What the server would store, or why it would refuse. Undefined if it can't say yet. */
async function rehearse(copy: Copy, spec: Spec, manifest: Manifest): Promise<KubeObject | string | undefined> {
  try {
    return await copy.rehearse(spec, manifest);
  } catch (error) {
    if (lacksAccount(error)) return undefined;
    if (!hasCode(error, 400, 403, 409, 422, 500)) throw error;
    // The server quotes the value that it refuses.
    return manifest.object.kind === 'Secret' && error.code !== 403
      ? error.reason || 'Invalid'
      : error.message.replace(/\.$/, '');
  }
}
