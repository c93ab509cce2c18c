import {expect, it} from 'vitest';
import {History} from '../../src/model/history.js';
import {handlerRecorder} from '../../src/sources/kopf-handlers.js';
import {StressStory} from './story.js';

const annotation = (name: string) => `metadata.annotations["kopf.zalando.org/${name}"]`;

interface Run {
  kopf?: boolean;
  logged?: string[];
  inProgress?: string;
  /** A status field that the CRD declares as a text or a number. */
  declared?: string;
}

/** `statuses` are those that the trial's object has in turn. */
function faults(fresh: object, statuses: object[], {kopf = true, logged = [], inProgress, declared}: Run = {}) {
  const story = new StressStory();
  const history = new History();
  history.listen(({seq, at, ...draft}) => story.say(draft));
  logged.map((id) => `[INFO    ] [default/a] Handler '${id}' succeeded.`).forEach(handlerRecorder(history));
  if (declared)
    story.say({type: 'schema', apiVersion: 'v1', kind: 'Widget', fields: [{path: ['status', declared], scalar: true}]});
  const made = (purpose: 'reference' | 'scenario', all: object[]) => {
    const {trial, widget} = story.trial(purpose, {});
    if (kopf) widget.set({[annotation('last-handled-configuration')]: '{}'}, 'controller');
    if (inProgress) widget.set({[annotation(inProgress)]: '{"started":"x","retries":1}'}, 'controller');
    for (const status of all) widget.set({status: {observedGeneration: 2, ...status}});
    return trial;
  };
  const references = [1, 2].map(() => story.snapshot(made('reference', [fresh])));
  const {findings} = story.check(made('scenario', statuses), references).end();
  return findings.filter(({rule}) => rule === 'path-dependent').map(({path}) => path);
}

it.each<[string, object, object[], Run?]>([
  ['an update handler of any name', {}, [{}, {resize: {done: true}}]],
  ['a create handler of any name', {build: {size: 2}}, [{build: {size: 1}}]],
  ['a handler that the log names', {build: 2}, [{build: 1}], {logged: ['build']}],
  ['a handler that has shown progress', {'fn/spec.a': 2}, [{'fn/spec.a': 1}], {inProgress: 'fn.spec.a'}],
])('excuses the result of %s', (_, fresh, statuses, run) => expect(faults(fresh, statuses, run)).toEqual([]));

it.each<[string, object, object[], Run?]>([
  ['status.updatedReplicas', {updatedReplicas: 2}, [{updatedReplicas: 1}]],
  ['status.created.pods', {created: {pods: 2}}, [{created: {pods: 3}}, {created: {pods: 1}}]],
  ['status.created.pods', {created: {pods: 2}}, [{created: {pods: 1}}], {logged: ['create_fn']}],
  ['status.updating', {}, [{updating: true}, {}, {updating: true}]],
  ['status.updating', {}, [{updating: true}], {declared: 'updating'}],
  ['status.update_fn', {}, [{update_fn: 'done'}], {kopf: false}],
])('finds a stale %s: %j, %j, %j', (path, fresh, statuses, run) => {
  expect(faults(fresh, statuses, run)).toEqual([path]);
});
