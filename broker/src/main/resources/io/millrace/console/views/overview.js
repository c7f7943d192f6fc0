import { html } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { count, plural, rate } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { link, queueLink } from '../core/router.js';
import { HistoryCharts } from '../ui/chart.js';
import { Card, Page, Stat, Stats } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, useVhostColumn } from '../ui/table.js';
import { Attention } from './attention.js';
import { FIGURE_COLUMNS } from './queues.js';

export function Overview({ vhost }) {
  const figures = useResource(withQuery('figures', { vhost }));
  const { queues, streams } = figures.data ?? {};
  return html`
    <${Page} title="Overview" badges=${figures.data && html`<span class="muted">${plural(queues, 'queue')}, ${plural(streams, 'stream')}</span>`}>
      <${Attention} vhost=${vhost} />
      <${Loaded} from=${figures}>${({ ready, unacknowledged, delayed, consumers, rates, history }) => html`
        <${Stats}>
          <${Stat} label="Ready" value=${count(ready)} />
          <${Stat} label="In flight" value=${count(unacknowledged)} />
          <${Stat} label="Delayed" value=${count(delayed)} />
          <${Stat} label="Consumers" value=${count(consumers)} />
          <${Stat} label="Returned" value=${rate(rates.returned)} />
          <${Stat} label="Dead-lettered" value=${rate(rates.dead_lettered)} tone=${rates.dead_lettered > 0 ? 'warn' : ''} />
        <//>
        <${HistoryCharts} points=${history.points} />`}
      <//>
      <${Busiest} vhost=${vhost} />
    <//>`;
}

function Busiest({ vhost }) {
  const busiest = useResource(withQuery('figures/queues', { vhost, sort: 'arrived', limit: 5 }));
  const name = { title: 'Queue', cell: (queue) => html`<a href=${queueLink(queue.vhost, queue.name)}>${queue.name}</a>` };
  const columns = [name, useVhostColumn(), ...FIGURE_COLUMNS];
  const empty = html`<${Empty} icon="queue" title="No queues yet">They appear here as soon as a client declares one.<//>`;
  return html`
    <${Card} title="Busiest queues" actions=${html`<a href=${link('queues')}>All queues</a>`}>
      <${Loaded} from=${busiest}>${({ items }) => html`<${Table} label="Busiest queues" columns=${columns} rows=${items} rowKey=${(queue) => queue.name + queue.vhost} empty=${empty} />`}<//>
    <//>`;
}
