import type {EntryOf} from '../../model/entry.js';
import type {ObjectRef} from '../../model/object.js';
import {guessKind} from '../../model/resource.js';
import type {Address} from '../../model/write.js';
import {printable} from '../../model/printable.js';
import type {Lane} from './mark.js';

/** Gives each object one lane, whether a watch, a request or a notice names it. */
export class Lanes {
  readonly groups = ['Whole run'];
  readonly #trials = new Map<string, number>();
  readonly #kinds = new Map<string, string>();
  /** Each object's latest lane, since two trials can use one name. */
  readonly #latest = new Map<string, Lane>();
  readonly #tool = new Map<number, Lane>();

  openTrial({trial, purpose, scenario}: EntryOf<'trial'>): void {
    this.groups[0] = 'Outside the trials';
    this.#trials.set(trial, this.groups.length);
    const name = purpose === 'scenario' ? (scenario ?? purpose) : [purpose, scenario].filter(Boolean).join(' of ');
    this.groups.push(printable(`${name} (trial ${trial})`));
  }

  ofTool(trial?: string): Lane {
    const group = this.#trials.get(trial ?? '') ?? 0;
    const lane = this.#tool.get(group) ?? {group, role: 'tool', label: group ? 'Steps and faults' : 'Run'};
    this.#tool.set(group, lane);
    return lane;
  }

  ofObject({object: {kind, metadata}, resource, tree, role}: EntryOf<'object'>): Lane {
    this.#kinds.set(resource, kind);
    const lane = this.ofRef({kind, namespace: metadata.namespace, name: metadata.name}, tree);
    return Object.assign(lane, {role, label: printable(`${kind} ${metadata.name}`)});
  }

  ofAddress({resource, namespace, name = '(generated name)'}: Address, tree?: string): Lane {
    return this.ofRef({kind: this.#kinds.get(resource) ?? guessKind(resource), namespace, name}, tree);
  }

  ofRef({kind, namespace, name}: ObjectRef, tree?: string): Lane {
    // A guessed kind can differ from the real one in its capitals.
    const key = `${kind.toLowerCase()}/${namespace ?? ''}/${name}`;
    const group = this.#trials.get(tree ?? '');
    const latest = this.#latest.get(key);
    if (latest !== undefined && (group === undefined || latest.group === group)) return latest;
    const label = printable(`${kind} ${name}`);
    const lane: Lane = {group: group ?? 0, role: 'written', label, namespace: namespace && printable(namespace)};
    this.#latest.set(key, lane);
    return lane;
  }

  forget(lanes: ReadonlySet<Lane>): void {
    for (const [key, lane] of this.#latest) if (lanes.has(lane)) this.#latest.delete(key);
  }
}
