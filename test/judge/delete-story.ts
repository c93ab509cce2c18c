import type {NewEntry} from '../../src/model/entry.js';
import type {Plan} from '../../src/model/plan.js';
import type {Settings} from '../../src/model/settings.js';
import type {Write} from '../../src/model/write.js';
import {StressStory} from './story.js';

const PLAN: Plan = {version: 1, steps: [{create: {}}, {update: {'spec.size': 2}}]};
const FINALIZED = {'metadata.finalizers': ['example.com/a']};

/** Trials of a Widget with a finalizer and one child, named `a`. */
export class DeleteStory extends StressStory {
  readonly #references: number[];
  #opened = 0;

  constructor(
    private readonly kind = 'ConfigMap',
    private readonly fields: object = {},
    settings?: Partial<Settings>,
  ) {
    super(settings);
    this.#references = [1, 2].map(() => this.snapshot(this.#created('reference').tree.id));
  }

  settled(purpose: 'scenario' | 'control' = 'scenario') {
    return this.#created(purpose).check();
  }

  found() {
    return this.end().findings.filter(({rule}) => rule === 'needless-delete');
  }

  #created(purpose: 'reference' | 'scenario' | 'control') {
    const id = `trial-${++this.#opened}`;
    const scenario = purpose === 'reference' ? undefined : 'flip';
    this.say({type: 'trial', trial: id, purpose, scenario, aliases: {[id]: '<namespace>'}, plan: PLAN});
    this.say({type: 'step', trial: id, action: 'create', text: 'create'});
    const tree = this.judge.store.trees.get(id)!;
    const widget = this.put('added', 'target', id, 'Widget a', FINALIZED);
    const addChild = () => this.put('added', 'child', id, `${this.kind} a`, this.fields);
    let child = addChild();
    widget.set({'status.observedGeneration': 1});
    const write = (fields: Partial<Write>) => {
      const address = {resource: `${this.kind.toLowerCase()}s`, namespace: id, name: 'a'};
      const startedAt = this.wait(10).now;
      this.say({type: 'write', source: 'tap', agent: 'op/v1', tree: id, code: 200, startedAt, ...address, ...fields});
    };
    const say = (entry: NewEntry, afterMs = 0) => this.wait(afterMs).say(entry);
    const references = () => this.#references;
    return {
      tree,
      step(action: string, fault?: boolean) {
        say({type: 'step', trial: id, action, text: action, fault});
        return this;
      },
      fault() {
        return this.step('inject', true);
      },
      deleteChild(fields?: Partial<Write>) {
        write({verb: 'delete', ...fields});
        child.remove();
        return this;
      },
      createChild() {
        write({verb: 'create', code: 201, owners: [tree.target!.object.metadata.uid!]});
        child = addChild();
        return this;
      },
      removeTarget(how: 'by the controller' | 'by another') {
        if (how === 'by the controller') write({verb: 'update', resource: 'widgets'});
        widget.remove();
        return this;
      },
      check(quietMs = 2000) {
        const expected = {state: 'fresh' as const, references: references(), walks: []};
        say({type: 'check', trial: id, expected, waitedMs: quietMs, rested: true}, quietMs);
        return this;
      },
      close() {
        say({type: 'trial-end', trial: id});
        return this;
      },
    };
  }
}
