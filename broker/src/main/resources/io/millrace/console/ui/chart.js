// Lines over time, drawn by uPlot. The legend gives the latest values, or those under the pointer.
import { html, useEffect, useMemo, useRef, useState } from '../lib/preact.js';
import uPlot from '../lib/uplot.js';
import { clock, compact, count, rate } from '../core/format.js';
import { currentTheme, themeChanges } from '../core/theme.js';
import { Card } from './page.js';

const HEIGHT = 170;
const SHORTEST_SPAN_MILLIS = 60_000;

const DEPTH = [{ key: 'messages', title: 'Messages', colour: 'line-1' }];
const RATES = [
  { key: 'arrived', title: 'Arrived', colour: 'line-1' },
  { key: 'completed', title: 'Completed', colour: 'line-2', dash: [5, 4] },
];

/** The charts of a history, for the broker, a queue or a stream. */
export function HistoryCharts({ points: all, lines = RATES }) {
  const points = useMemo(() => sinceFirstUse(all ?? []), [all]);
  return html`
    <div class="columns">
      <${Chart} title="Messages held" points=${points} lines=${DEPTH} format=${count} />
      <${Chart} title="Throughput" points=${points} lines=${lines} format=${rate} />
    </div>`;
}

/** On a new server or queue, the empty minutes before would squeeze all that there is to see. */
function sinceFirstUse(points) {
  return points.slice(Math.max(0, points.findIndex((point) => point.messages || point.arrived || point.completed) - 1));
}

function Chart({ title, points, lines, format }) {
  const box = useRef();
  const plot = useRef();
  const [theme, setTheme] = useState(currentTheme);
  const [pointed, setPointed] = useState(null);
  const data = ['time_millis', ...lines.map((line) => line.key)].map((key) => points.map((point) => point[key]));

  useEffect(() => {
    const follow = () => setTheme(currentTheme());
    const sizes = new ResizeObserver(([{ contentRect }]) => plot.current.setSize({ width: contentRect.width, height: HEIGHT }));
    plot.current = new uPlot(options(box.current, lines, setPointed), data, box.current);
    sizes.observe(box.current);
    themeChanges.addEventListener('change', follow);
    return () => {
      themeChanges.removeEventListener('change', follow);
      sizes.disconnect();
      plot.current.destroy();
    };
  }, [theme]);
  useEffect(() => plot.current.setData(data), [points]);

  const shown = points[pointed] ?? points.at(-1);
  const legend = html`
    <div class="legend">
      ${points[pointed] && html`<span>${clock(shown.time_millis)}</span>`}
      ${lines.map((line) => html`<span><i class=${line.colour} />${line.title} <b>${format(shown?.[line.key])}</b></span>`)}
    </div>`;
  return html`<${Card} title=${title} actions=${legend}><div class="chart" ref=${box} role="img" aria-label="${title}, in the last ten minutes" /><//>`;
}

function options(box, lines, onPoint) {
  const style = getComputedStyle(box);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const axis = { stroke: colour('muted'), font: `11px ${style.fontFamily}`, ticks: { show: false } };
  return {
    width: box.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx)] },
    scales: {
      x: { range: (plot, min, max) => [Math.min(min, max - SHORTEST_SPAN_MILLIS), max] },
      y: { range: (plot, min, max) => [0, Math.max(max * 1.1, 4)] },
    },
    axes: [
      { ...axis, size: 28, space: 72, grid: { show: false }, values: (plot, times) => times.map(clock) },
      { ...axis, size: 48, space: 32, grid: { stroke: colour('line'), width: 1 }, values: (plot, values) => values.map(compact) },
    ],
    series: [{}, ...lines.map((line, index) => ({
      stroke: colour(line.colour),
      fill: index === 0 ? `${colour(line.colour)}1c` : undefined,
      dash: line.dash,
      width: 2,
      points: { show: false },
    }))],
  };
}
