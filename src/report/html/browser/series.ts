import type {CustomSeriesOption, LineSeriesOption, ScatterSeriesOption} from 'echarts/charts';
import type {Mark} from '../mark.js';
import {BEHIND, colourOf, INK, LOOKS, RED} from './look.js';
import type {Range, Row} from './model.js';
import type {View} from './view.js';

export const ROW_HEIGHT = 52;
/** Marks that would cover each other are drawn once, so the cost of a frame doesn't grow with the history. */
const COLUMNS = 250;

export type Series = CustomSeriesOption | LineSeriesOption | ScatterSeriesOption;

/** The series of the lanes, with the marks behind the items of those that can be clicked. */
export function laneSeries(view: View): {series: Series[]; marks: Record<string, Mark[]>} {
  const {model, rows, range, selected} = view;
  const yOf = (mark: Mark): number => rows.indexOf(model.rowOf(mark)) + 0.5 + LOOKS[mark.kind].offset;
  const isShown = (mark: Mark | undefined): mark is Mark => mark !== undefined && rows.includes(model.rowOf(mark));
  const shown = rows.flatMap((row) => thin(row.marks, range, (mark) => `${mark.kind} ${mark.writer}`));
  const points = shown.filter(({until}) => until === undefined);
  const spans = shown.filter(({until}) => until !== undefined);
  const joins = [...new Set([...points, selected])].filter(isShown).flatMap((mark) => {
    const winner = model.markOf(mark.beatenBy);
    return isShown(winner)
      ? [
          [winner.at, yOf(winner)],
          [mark.at, yOf(mark)],
          ['-', '-'],
        ]
      : [];
  });
  const behind = rows.flatMap((row, index) =>
    behindSpans(row, view).map(([from, to]) => ({from, to, y: index + 0.5, colour: BEHIND})),
  );
  const series: Series[] = [
    bands(
      'spans',
      ROW_HEIGHT - 8,
      spans.map((mark) => ({from: mark.at, to: mark.until!, y: yOf(mark), colour: colourOf(mark)})),
    ),
    {...bands('behind', 4, behind), silent: true},
    {
      id: 'joins',
      type: 'line',
      data: joins,
      symbol: 'none',
      silent: true,
      lineStyle: {color: RED, width: 1, opacity: 0.6},
    },
    {
      id: 'points',
      type: 'scatter',
      z: 5,
      progressive: 0,
      data: points.map((mark) => ({
        value: [mark.at, yOf(mark)],
        symbol: LOOKS[mark.kind].symbol,
        symbolSize: LOOKS[mark.kind].size,
        itemStyle: {color: colourOf(mark), opacity: 1, borderColor: '#fff', borderWidth: 0.5},
      })),
    },
    {
      id: 'selected',
      type: 'scatter',
      z: 6,
      silent: true,
      symbolSize: 21,
      itemStyle: {color: 'transparent', borderColor: INK, borderWidth: 2, opacity: 1},
      data: isShown(selected) ? [[selected.at, yOf(selected)]] : [],
    },
  ];
  return {series, marks: {points, spans}};
}

export function generationSeries(row: Row | undefined, {range, group}: View): Series[] {
  const states = row?.marks.filter(({generation}) => generation !== undefined) ?? [];
  const before = states.findLast(({at}) => at < range[0]);
  const shown = [...(before ? [before] : []), ...thin(states.toReversed(), range, () => '').reverse()];
  const line = (id: 'generation' | 'observed', lineStyle: LineSeriesOption['lineStyle']): Series => ({
    id,
    type: 'line',
    step: 'end',
    xAxisIndex: 1,
    yAxisIndex: 1,
    symbol: 'none',
    silent: true,
    lineStyle,
    data: [...shown.map((mark) => [mark.at, mark[id] ?? '-']), [group.extent[1], shown.at(-1)?.[id] ?? '-']],
  });
  return [line('generation', {color: BEHIND, width: 5}), line('observed', {color: INK, width: 1.5})];
}

function thin(marks: Mark[], [from, to]: Range, likeness: (mark: Mark) => string): Mark[] {
  const drawn = new Set<string>();
  return marks.filter((mark) => {
    if (mark.at > to || (mark.until ?? mark.at) < from) return false;
    const key = `${Math.floor(((mark.at - from) / (to - from)) * COLUMNS)} ${likeness(mark)}`;
    return !drawn.has(key) && drawn.add(key);
  });
}

/** When observedGeneration was behind. An object that never reports it has no such times. */
function behindSpans({marks}: Row, {range: [from, to], group}: View): Range[] {
  if (!marks.some(({observed}) => observed !== undefined)) return [];
  const states = marks.filter(({generation}) => generation !== undefined);
  const spans: Range[] = [];
  states.forEach(({at, generation = 0, observed = 0, gone}, index) => {
    const until = states[index + 1]?.at ?? group.extent[1];
    if (gone || observed >= generation || at > to || until < from) return;
    const last = spans.at(-1);
    if (last && at - last[1] < (to - from) / COLUMNS / 4) last[1] = until;
    else spans.push([at, until]);
  });
  return spans;
}

function bands(
  id: string,
  height: number,
  items: Array<{from: number; to: number; y: number; colour: string}>,
): CustomSeriesOption {
  return {
    id,
    type: 'custom',
    clip: true,
    progressive: 0,
    encode: {x: [0, 1], y: 2},
    data: items.map(({from, to, y}) => [from, to, y]),
    renderItem({dataIndex}, api) {
      const {from, to, y, colour} = items[dataIndex]!;
      const [left = 0, middle = 0] = api.coord([from, y]);
      const [right = 0] = api.coord([to, y]);
      const shape = {x: left, y: middle - height / 2, width: Math.max(2, right - left), height, r: 2};
      return {type: 'rect', shape, style: {fill: colour}};
    },
  };
}
