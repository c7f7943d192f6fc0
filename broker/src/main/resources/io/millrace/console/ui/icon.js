// Icons, each one path on a grid of 20 by 20.
import { html } from '../lib/preact.js';

const ring = (x, y, radius) => `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const PATHS = {
  alert: 'M10 3l8 13.5H2zM10 8.5v3.5M10 14.3v.1',
  check: `${ring(10, 10, 7.5)}M6.8 10.2l2.2 2.2 4.2-4.6`,
  clock: `${ring(10, 10, 7.5)}M10 6v4l2.8 1.8`,
  close: 'M5 5l10 10M15 5L5 15',
  contrast: `${ring(10, 10, 7)}M10 3v14M10 6.5h5.5M10 10h7M10 13.5h5.5`,
  dead: 'M17 9.5v-5H3v11h7.5M3 5l7 5.5L17 5M13.5 12.5l4 4M17.5 12.5l-4 4',
  down: 'M6 8l4 4 4-4',
  edit: 'M4 16l.7-3.5L13.5 3.7l2.8 2.8-8.8 8.8zM11.7 5.5l2.8 2.8',
  exchange: 'M2.5 6H6l6 8h5M2.5 14H6l6-8h5M14.8 3.8L17 6l-2.2 2.2M14.8 11.8L17 14l-2.2 2.2',
  file: 'M5 2.5h6.5L15.5 6.5v11H5zM11.5 2.5v4h4M8 11h4.5M8 14h4.5',
  gauge: 'M3.5 15a7.5 7.5 0 1 1 13 0M10 11.5l3.5-4',
  group: `${ring(7.5, 7, 2.8)}M2.5 16.5a5 4.5 0 0 1 10 0M13 4.5a2.8 2.8 0 0 1 0 5M15 12.5a4.5 4.5 0 0 1 2.5 4`,
  inbox: 'M3 11v5h14v-5M10 3v9M6.5 8.5L10 12l3.5-3.5',
  info: `${ring(10, 10, 7.5)}M10 9.5v4M10 6.6v.1`,
  key: `${ring(6.5, 13.5, 3.2)}M8.8 11.2L16.5 3.5M13.5 6.5l2.5 2.5`,
  layers: 'M10 3l7.5 4-7.5 4-7.5-4zM2.5 10.2l7.5 4 7.5-4M2.5 13.4l7.5 4 7.5-4',
  leave: 'M8 3.5H4v13h4M8.5 10H17M14 7l3 3-3 3',
  left: 'M12 5l-5 5 5 5',
  link: 'M3 7h13M13 4l3 3-3 3M17 13H4M7 10l-3 3 3 3',
  menu: 'M3 5.5h14M3 10h14M3 14.5h14',
  move: 'M3 10h13M11.5 5.5L16 10l-4.5 4.5',
  node: 'M3 3.5h14v5.5H3zM3 11h14v5.5H3zM6 6.2v.1M6 13.7v.1',
  pause: 'M7 4.5v11M13 4.5v11',
  play: 'M6 4l10 6-10 6z',
  plug: 'M7 2.5V6M13 2.5V6M4.5 6h11v3a5.5 5 0 0 1-11 0zM10 14v3.5',
  plus: 'M10 4v12M4 10h12',
  pulse: 'M2 10h3.5L8 4l4 12 2.5-6H18',
  queue: 'M2.5 5.5h15v9h-15zM7.5 5.5v9M12.5 5.5v9',
  redo: 'M4 4v4h4M4.2 8A6.2 6.2 0 1 1 4 11.5',
  right: 'M8 5l5 5-5 5',
  routing: `${ring(4.5, 10, 2)}${ring(15.5, 5, 2)}${ring(15.5, 15, 2)}M6.5 10c4 0 3-5 7-5M6.5 10c4 0 3 5 7 5`,
  search: `${ring(9, 9, 5.5)}M13.2 13.2L17 17`,
  send: 'M17 3L3 8.5l6 2.5 2.5 6zM17 3l-8 8',
  sliders: `M3 6h7M14 6h3M3 14h3M10 14h7${ring(12, 6, 2)}${ring(8, 14, 2)}`,
  stream: 'M2.5 7q2.5-3 5 0t5 0 5 0M2.5 13q2.5-3 5 0t5 0 5 0',
  trace: `${ring(5, 5, 2)}${ring(5, 15, 2)}M5 7v6M10.5 5H17M10.5 15H17M10.5 10h4`,
  trash: 'M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5L5.8 17h8.4L15 5.5',
  up: 'M6 12l4-4 4 4',
  user: `${ring(10, 6.5, 3.2)}M4 17a6 5 0 0 1 12 0`,
};

export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

export function IconButton({ icon, label, class: extra = '', ...rest }) {
  return html`<button type="button" class="button plain ${extra}" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;
}

/** The kind is `primary`, `danger` or none. */
export function Button({ icon, kind = '', children, ...rest }) {
  return html`<button type="button" class="button ${kind}" ...${rest}>${icon && html`<${Icon} name=${icon} />`}${children}</button>`;
}
