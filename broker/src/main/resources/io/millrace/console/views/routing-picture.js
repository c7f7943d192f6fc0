// Exchanges, queues and streams as boxes, and the ways between them as lines.
import { html } from '../lib/preact.js';
import { layOut } from '../core/graph.js';
import { Icon } from '../ui/icon.js';

const BOX = { width: 184, height: 48 };
const STEP = { x: 392, y: 66 };
const MARGIN = 20;
const ARROW_LENGTH = 8;

/** The level stretch of a way that carries its label. */
const LABEL_WIDTH = 144;

/** An edge is `{ from, to, label, isFallback }`. `describe` gives a node's `{ name, note, icon, href }`. */
export function RoutingPicture({ edges, describe }) {
  const corners = new Map([...layOut(edges)].map(([node, { column, row }]) => [node, { x: MARGIN + column * STEP.x, y: MARGIN + row * STEP.y }]));
  const width = Math.max(...[...corners.values()].map(({ x }) => x)) + BOX.width + 3 * MARGIN;
  const height = Math.max(...[...corners.values()].map(({ y }) => y)) + BOX.height + 2 * MARGIN;
  const [leaving, arriving] = ['from', 'to'].map((end) => Map.groupBy(edges, (edge) => edge[end]));
  const labelPlace = ({ from, to }) => (arriving.get(to).length === 1 ? 'end' : leaving.get(from).length === 1 ? 'start' : 'middle');
  const lines = edges.map((edge) => ({ ...edge, ...course(corners.get(edge.from), corners.get(edge.to), labelPlace(edge)) }));

  return html`
    <div class="scroll picture" role="group" aria-label="Picture of the routing" tabindex="0">
      <div style=${{ width, height }}>
        <svg width=${width} height=${height} aria-hidden="true">
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z" /></marker>
          ${lines.map(({ curve, isFallback }) => html`<path class=${isFallback ? 'way fallback' : 'way'} d=${curve} marker-end="url(#arrow)" />`)}
        </svg>
        ${lines.filter(({ label }) => label).map(({ label, middle }) => html`<code class="label" aria-hidden="true" title=${label} style=${middle}>${label}</code>`)}
        ${[...corners].map(([node, { x, y }]) => {
          const { name, note, icon, href } = describe(node);
          return html`
            <a key=${node} class="box ${icon}" href=${href} title=${name} style=${{ left: x, top: y, ...BOX }}>
              <${Icon} name=${icon} /><strong>${name}</strong><small>${note}</small>
            </a>`;
        })}
      </div>
    </div>`;
}

/** A label stands beside the end that its way shares with no other. A way that leads back swings under its boxes. */
function course(from, to, labelPlace) {
  if (to.x <= from.x) {
    const [x1, y1, x2, y2] = [from.x + BOX.width * 0.7, from.y + BOX.height, to.x + BOX.width * 0.3, to.y + BOX.height];
    const low = Math.max(y1, y2) + 2 * MARGIN;
    return { curve: `M${x1} ${y1}C${x1} ${low} ${x2} ${low} ${x2} ${y2}`, middle: { left: (x1 + x2) / 2, top: (y1 + y2 + 6 * low) / 8 } };
  }
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  const [bendStart, bendEnd] = [labelPlace === 'start' ? x1 + LABEL_WIDTH : x1, labelPlace === 'end' ? x2 - LABEL_WIDTH : x2 - ARROW_LENGTH];
  const x = (bendStart + bendEnd) / 2;
  const middles = {
    start: { left: x1 + LABEL_WIDTH / 2, top: y1 },
    middle: { left: x, top: (y1 + y2) / 2 },
    end: { left: x2 - (LABEL_WIDTH + ARROW_LENGTH) / 2, top: y2 },
  };
  return { curve: `M${x1} ${y1}H${bendStart}C${x} ${y1} ${x} ${y2} ${bendEnd} ${y2}H${x2}`, middle: middles[labelPlace] };
}
