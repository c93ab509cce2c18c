import type {DiffRow} from '../mark.js';
import {element, seconds} from './dom.js';
import type {View} from './view.js';

/** What the panel beside the chart says of the selected mark. */
export function describeSelection({model, selected}: View): HTMLElement[] {
  if (!selected) return [element('p', 'muted', 'Select a mark to see what changed.')];
  const {title, at, seq, writer, notes = [], generation, observed} = selected;
  const {label, namespace} = model.rowOf(selected);
  const facts = [seconds(at), seq !== undefined && `entry ${seq}`, writer !== undefined && `by ${writer}`];
  const parts = [
    element('h3', '', title),
    element('p', '', label, element('span', 'muted', namespace ? ` in ${namespace}` : '')),
    element('p', 'muted', facts.filter(Boolean).join(' · ')),
    ...notes.map((note) => element('p', '', note)),
  ];
  if (generation !== undefined) {
    parts.push(element('p', 'muted', `generation ${generation} · observedGeneration ${observed ?? 'not reported'}`));
  }
  const winner = model.markOf(selected.beatenBy);
  if (winner) {
    const link = element('a', '', `The write that won, at ${seconds(winner.at)}`);
    link.setAttribute('href', `#entry-${winner.seq}`);
    parts.push(element('p', '', link));
  }
  const written = winner ?? selected;
  return [...parts, ...((model.changeOf(written) ?? written).diff ?? []).map(describeField)];
}

function describeField([path, before, after]: DiffRow): HTMLElement {
  return element(
    'div',
    'field',
    element('div', 'path', path),
    ...(before === '' ? [] : [element('del', '', `− ${before}`)]),
    ...(after === '' ? [] : [element('ins', '', `+ ${after}`)]),
  );
}
