import {diffObjects} from '../../src/model/diff.js';
import type {NewEntry, Role} from '../../src/model/entry.js';
import type {KubeObject} from '../../src/model/object.js';
import {parsePath, withValue} from '../../src/model/path.js';
import type {Settings} from '../../src/model/settings.js';
import {TOOL} from '../../src/model/tool.js';
import {Judge} from '../../src/judge/judge.js';
import type {Notice} from '../../src/model/notice.js';

type Fields = Record<string, any>;

export const time = (second: number) => new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString();

/** Tells a judge a made-up history, on a clock that moves only when asked. */
export class Story {
  readonly judge = new Judge();
  readonly notices: Notice[] = [];
  now = 1_000_000;
  /** While set, objects are heard of late. */
  lateSince?: number;
  #seq = 0;

  constructor(command: 'watch' | 'stress' | 'check', settings: Partial<Settings> = {}) {
    this.say({type: 'run', command, subject: 'widget/a', settings: {timeoutMs: 30_000, quietMs: 2000, ...settings}});
  }

  say(draft: NewEntry) {
    this.notices.push(...this.judge.take({seq: ++this.#seq, at: this.now, ...draft}));
  }

  wait(ms: number) {
    this.now += ms;
    return this;
  }

  /** Ends the run. `rules` are those of the findings. */
  end() {
    this.say({type: 'end', reason: 'finished'});
    const report = this.judge.report();
    return {...report, rules: report.findings.map(({rule}) => rule)};
  }

  /** `fields` are by path. The controller owns the status, and all of a child. */
  put(event: 'listed' | 'added', role: Role, tree: string | undefined, kindAndName: string, fields: Fields) {
    const [kind = '', name = ''] = kindAndName.split(' ');
    const metadata = {name, namespace: tree ?? 'w', uid: `uid-${this.#seq}-x`, generation: 1};
    let object: KubeObject = {apiVersion: 'v1', kind, metadata};
    const owners = new Map<string, {writer: string; segments: ReadonlyArray<string | number>}>();
    const write = (changes: Fields, by?: string) => {
      const before = object;
      for (const [path, value] of Object.entries(changes)) object = withValue(object, parsePath(path)!, value);
      for (const {path, segments} of diffObjects(before, object)) {
        const writer = by ?? (role === 'child' || segments[0] === 'status' ? 'controller' : 'kubectl-edit');
        owners.set(path, {writer, segments});
      }
      const managed: Fields = {};
      for (const {writer, segments} of owners.values()) {
        const keys = segments.filter((key, at) => segments.slice(0, at + 1).every((each) => typeof each === 'string'));
        managed[writer] = withValue(
          managed[writer],
          keys.map((key) => `f:${key}`),
          {},
        );
      }
      const managedFields = Object.entries(managed).map(([manager, fieldsV1]) => ({manager, fieldsV1}));
      object = {...object, metadata: {...object.metadata, managedFields}};
    };
    const show = (event: 'listed' | 'added' | 'modified' | 'deleted') =>
      this.say({type: 'object', event, resource: `${kind.toLowerCase()}s`, role, tree, object, since: this.lateSince});
    write(fields);
    show(event);
    return {
      set(changes: Fields, by?: string) {
        const bumps = Object.keys(changes).some((path) => path.startsWith('spec'));
        write({...changes, 'metadata.generation': object.metadata.generation! + Number(bumps)}, by);
        show('modified');
      },
      remove: () => show('deleted'),
    };
  }
}

/** A watch of a Widget that has converged, and its ConfigMap. */
export function watching(settings?: Partial<Settings>) {
  const story = new Story('watch', settings);
  const widget = story.put('listed', 'target', 'w', 'Widget a', {
    'spec.size': 1,
    'status.observedGeneration': 1,
    'status.ready': true,
  });
  const child = story.put('listed', 'child', 'w', 'ConfigMap a', {'data.size': '1'});
  return {story: story.wait(3000), widget, child};
}

/** What a controller made in one trial: its children by `Kind name`, and the target's `status`. */
export type Made = Record<string, Fields>;

/** A stress run with one scenario. */
export class StressStory extends Story {
  #trials = 0;
  #snapshots = 0;

  constructor(settings?: Partial<Settings>) {
    super('stress', settings);
    this.say({type: 'scenario', name: 'flip'});
  }

  open(purpose: 'reference' | 'survey' | 'scenario') {
    const trial = `scratch-${++this.#trials}`;
    const scenario = purpose === 'scenario' ? 'flip' : undefined;
    this.say({type: 'trial', trial, purpose, scenario, aliases: {[trial]: '<namespace>'}});
    return trial;
  }

  trial(purpose: 'reference' | 'survey' | 'scenario', made: Made | ((namespace: string) => Made)) {
    const trial = this.open(purpose);
    const {status, ...objects} = typeof made === 'function' ? made(trial) : made;
    const widget = this.put('added', 'target', trial, 'Widget a', {});
    widget.set({'spec.size': 1}, TOOL);
    const children = Object.entries(objects).map(([name, fields]) => this.put('added', 'child', trial, name, fields));
    widget.set({status: {observedGeneration: 2, ...status}});
    return {trial, widget, children};
  }

  snapshot(trial: string) {
    this.say({type: 'snapshot', trial, id: ++this.#snapshots});
    return this.#snapshots;
  }

  references(...made: Array<Made | ((namespace: string) => Made)>) {
    return made.map((each) => this.snapshot(this.trial('reference', each).trial));
  }

  check(trial: string, references: number[], walks: number[][] = []) {
    this.say({type: 'check', trial, expected: {state: 'fresh', references, walks}, waitedMs: 30_000, rested: true});
    this.say({type: 'trial-end', trial});
    return this;
  }
}
