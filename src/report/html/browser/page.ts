import type {TimelineData} from '../mark.js';
import {Chart} from './chart.js';
import {byId, element, seconds} from './dom.js';
import {describeLegend} from './legend.js';
import {Model} from './model.js';
import {describeSelection} from './selection.js';
import {ROWS_SHOWN, View} from './view.js';

const model = new Model(JSON.parse(byId('data').textContent) as TimelineData);
const filled = model.groups.filter(({rows}) => rows.length > 0);
const opening = filled.find((group) => group !== model.groups[0]) ?? filled[0];
if (opening) start(new View(model, opening));
else byId('timeline').replaceChildren(element('p', 'muted', 'No events to show on the timeline.'));

function start(view: View): void {
  const host = byId('chart');
  const picker = byId<HTMLSelectElement>('group');
  const chart = new Chart(host, view, draw);
  let frame = 0;

  function draw(): void {
    const {group, rows, firstRow, range} = view;
    picker.selectedIndex = filled.indexOf(group);
    byId('range').textContent = `${seconds(Math.max(0, range[0]))} to ${seconds(range[1])}`;
    byId('pager').hidden = group.rows.length <= ROWS_SHOWN;
    byId('lanes').textContent = `${firstRow + 1} to ${firstRow + rows.length} of ${group.rows.length}`;
    byId('selection').replaceChildren(...describeSelection(view));
    byId('legend').replaceChildren(...describeLegend(rows));
    // A held key can come faster than the chart is drawn.
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => chart.draw());
  }

  function follow(hash: string): void {
    const seq = /^#entry-(\d+)$/.exec(hash)?.[1];
    if (seq === undefined) return;
    const mark = model.markOf(Number(seq));
    view.reveal(mark);
    draw();
    if (!mark) byId('selection').replaceChildren(element('p', 'omission', `Entry ${seq} has no mark on the timeline.`));
    byId('timeline').scrollIntoView({block: 'nearest'});
    host.focus({preventScroll: true});
  }

  const keys: Record<string, () => void> = {
    ArrowLeft: () => view.stepMark(-1),
    ArrowRight: () => view.stepMark(1),
    ArrowUp: () => view.stepRow(-1),
    ArrowDown: () => view.stepRow(1),
    Home: () => view.stepMark(-Infinity),
    End: () => view.stepMark(Infinity),
    '+': () => view.zoom(2),
    '=': () => view.zoom(2),
    '-': () => view.zoom(0.5),
    '0': () => view.showAll(),
    '[': () => view.stepGroup(-1),
    ']': () => view.stepGroup(1),
    w: () => view.select(model.markOf(view.selected?.beatenBy)),
  };
  host.addEventListener('keydown', (event) => {
    const move = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!move || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move();
    draw();
  });

  const buttons: Record<string, () => void> = {
    'zoom-in': () => view.zoom(2),
    'zoom-out': () => view.zoom(0.5),
    'zoom-all': () => view.showAll(),
    'earlier-lanes': () => view.turnPage(-1),
    'later-lanes': () => view.turnPage(1),
  };
  for (const [id, move] of Object.entries(buttons)) {
    byId(id).addEventListener('click', () => {
      move();
      draw();
    });
  }

  const moments = model.data.moments.flatMap((seq) => model.markOf(seq) ?? []);
  const cited = new Set(moments.map((mark) => model.groupOf(mark)));
  picker.append(...filled.map((group) => new Option(cited.has(group) ? `${group.name}: finding` : group.name)));
  byId('trials').hidden = model.groups.length === 1;
  picker.addEventListener('change', () => {
    view.open(filled[picker.selectedIndex]);
    draw();
  });

  // A link to the address that the page already has fires no hashchange.
  document.addEventListener('click', ({target}) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) follow(target.hash);
  });
  addEventListener('hashchange', () => follow(location.hash));

  view.reveal(moments[0]);
  draw();
  follow(location.hash);
}
