import {CustomChart, LineChart, ScatterChart} from 'echarts/charts';
import {DataZoomComponent, GridComponent} from 'echarts/components';
import {init, use, type EChartsCoreOption, type EChartsType} from 'echarts/core';
import {CanvasRenderer} from 'echarts/renderers';
import type {Mark} from '../mark.js';
import {seconds} from './dom.js';
import {INK, MUTED} from './look.js';
import type {Row} from './model.js';
import {generationSeries, laneSeries, ROW_HEIGHT} from './series.js';
import type {View} from './view.js';

use([CustomChart, LineChart, ScatterChart, DataZoomComponent, GridComponent, CanvasRenderer]);

const LEFT = 220;
const RIGHT = 24;
const TOP = 28;
const GENERATIONS_HEIGHT = 84;
const GENERATIONS_GAP = 38;
const SLIDER_HEIGHT = 48;
const LONGEST_LABEL = 30;

/** Draws a view, and moves it as the mouse asks. */
export class Chart {
  readonly #chart: EChartsType;
  #marks: Record<string, Mark[]> = {};

  constructor(
    private readonly host: HTMLElement,
    private readonly view: View,
    onMove: () => void,
  ) {
    host.style.height = `${TOP}px`;
    this.#chart = init(host);
    const markAt = ({seriesId = '', dataIndex}: {seriesId?: string; dataIndex: number}): Mark | undefined =>
      this.#marks[seriesId]?.[dataIndex];
    this.#chart.on('click', (event) => {
      view.select(markAt(event));
      onMove();
    });
    this.#chart.on('mouseover', (event) => void (host.title = markAt(event)?.title ?? ''));
    this.#chart.on('mouseout', () => void (host.title = ''));
    this.#chart.on('datazoom', () => {
      const [zoom] = this.#chart.getOption().dataZoom as Array<{startValue: number; endValue: number}>;
      view.range = [zoom!.startValue, zoom!.endValue];
      onMove();
    });
    // The library would swallow every turn of the wheel, and the page could not be scrolled past the chart.
    host.addEventListener('wheel', (event) => event.ctrlKey || event.stopPropagation(), {capture: true});
    addEventListener('resize', () => this.#chart.resize());
  }

  draw(): void {
    const {view, host} = this;
    const followed = this.#followed();
    const generations = followed ? GENERATIONS_GAP + GENERATIONS_HEIGHT : 0;
    const height = `${TOP + view.rows.length * ROW_HEIGHT + generations + SLIDER_HEIGHT}px`;
    const {series, marks} = laneSeries(view);
    this.#marks = marks;
    this.#chart.setOption({...this.#frame(followed), series: [...series, ...generationSeries(followed, view)]});
    if (host.style.height === height) return;
    host.style.height = height;
    this.#chart.resize();
  }

  /** The object whose generations are drawn: the selected one if it has any, else the first that has. */
  #followed(): Row | undefined {
    const {model, selected, rows} = this.view;
    const candidates = selected ? [model.rowOf(selected), ...rows] : rows;
    return candidates.find(({marks}) => marks.some(({generation}) => generation !== undefined));
  }

  #frame(followed: Row | undefined): EChartsCoreOption {
    const {rows, range, group} = this.view;
    const lanesHeight = rows.length * ROW_HEIGHT;
    const faint = {lineStyle: {color: '#e9edf1'}};
    const time = {type: 'value', min: group.extent[0], max: group.extent[1], splitLine: faint};
    const bare = {axisLine: {show: false}, axisTick: {show: false}};
    const zoom = {xAxisIndex: [0, 1], filterMode: 'none', startValue: range[0], endValue: range[1], minValueSpan: 10};
    const side = {left: LEFT, right: RIGHT, outerBoundsMode: 'none'};
    return {
      animation: false,
      textStyle: {fontFamily: 'system-ui, sans-serif'},
      grid: [
        {...side, top: TOP, height: lanesHeight},
        {...side, top: TOP + lanesHeight + GENERATIONS_GAP, height: GENERATIONS_HEIGHT},
      ],
      xAxis: [
        {
          ...time,
          ...bare,
          position: 'top',
          axisLabel: {formatter: seconds, color: MUTED, showMinLabel: false, showMaxLabel: false, hideOverlap: true},
        },
        {...time, ...bare, gridIndex: 1, show: followed !== undefined, axisLabel: {show: false}},
      ],
      yAxis: [
        {type: 'value', min: 0, max: rows.length, inverse: true, show: false},
        {
          ...bare,
          type: 'value',
          gridIndex: 1,
          show: followed !== undefined,
          scale: true,
          minInterval: 1,
          splitNumber: 3,
          splitLine: faint,
          name: `${shorten(followed?.label ?? '')}: generation (amber) and observedGeneration (black)`,
          nameGap: 10,
          nameTextStyle: {align: 'left', color: MUTED},
        },
        {
          ...bare,
          type: 'category',
          position: 'left',
          inverse: true,
          data: rows.map((_, index) => String(index)),
          axisLabel: {interval: 0, color: INK, formatter: (index: string) => shorten(rows[Number(index)]?.label ?? '')},
          splitArea: {show: true, interval: 0, areaStyle: {color: ['rgba(120,140,160,0.08)', 'transparent']}},
        },
      ],
      dataZoom: [
        {...zoom, type: 'slider', height: 18, bottom: 12, showDataShadow: false, showDetail: false, brushSelect: false},
        {...zoom, type: 'inside', zoomOnMouseWheel: 'ctrl'},
      ],
    };
  }
}

/** Cut in the middle, since generated names differ at the end. */
function shorten(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 13)}…${label.slice(-12)}` : label;
}
