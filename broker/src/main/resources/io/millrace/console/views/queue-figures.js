// How a queue is doing, what would help, and who consumes from it.
import { html } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { diagnose } from '../core/diagnosis.js';
import { bytes, count, duration, percent, plural } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { amend } from '../core/router.js';
import { HistoryCharts } from '../ui/chart.js';
import { Card, Stat, Stats } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { PAGE_SIZE, Pager, Table, countColumn, pageIn } from '../ui/table.js';
import { CONSUMER_COLUMNS } from './consumers.js';

const TARGETS_MILLIS = [100, 1000, 10_000, 60_000];
const VERDICTS = {
  enough: { tone: 'good', headline: () => 'It has enough consumers' },
  too_few: { tone: 'warn', headline: (advice) => `Raise the consumers from ${advice.consumers} to ${advice.consumers_needed}` },
  too_many: { tone: 'info', headline: (advice) => `${plural(advice.consumers_needed, 'consumer')} would do` },
  no_consumers: { tone: 'warn', headline: () => 'It has no consumers' },
  paused: { tone: 'warn', headline: () => 'It is paused' },
  thin_data: { tone: '', headline: () => 'Too little data yet' },
  idle: { tone: '', headline: () => 'It is idle' },
};

export function QueueFigures({ route, queue, query }) {
  const history = useResource(`${route}/history`);
  const problem = diagnose(queue);
  return html`
    ${problem && html`<${Notice} tone=${problem.tone}>${problem.why}<//>`}
    <${Stats}>
      <${Stat} label="Ready" value=${count(queue.ready)} note=${bytes(queue.bytes)} />
      <${Stat} label="In flight" value=${count(queue.unacknowledged)} />
      <${Stat} label="Delayed" value=${count(queue.delayed)} />
      <${Stat} label="Oldest" value=${duration(queue.oldest_millis || null)} tone=${problem?.tone} />
      <${Stat} label="Consumers" value=${count(queue.consumers)} />
      <${Stat} label="Busy" value=${percent(queue.utilization)} note=${queue.workers > 0 && `of ${plural(queue.workers, 'worker')}`} />
    <//>
    <div class="columns">
      <${Advice} route=${route} target=${query.wait} />
      <${Times} queue=${queue} />
    </div>
    <${HistoryCharts} points=${history.data?.points} />
    <${QueueConsumers} route=${route} page=${pageIn(query)} />`;
}

function Advice({ route, target = '' }) {
  const advice = useResource(withQuery(`${route}/advice`, { wait_millis: target }));
  const choice = html`
    <select aria-label="Target wait" value=${target} onChange=${(event) => amend({ wait: event.target.value })}>
      <option value="">For the queue's target wait</option>
      ${TARGETS_MILLIS.map((millis) => html`<option value=${millis}>For a wait of ${duration(millis)}</option>`)}
    </select>`;
  return html`
    <${Card} title="Advice" actions=${choice}>
      <${Loaded} from=${advice}>${(given) => html`
        <div class="card-body advice ${VERDICTS[given.verdict].tone}">
          <p>${VERDICTS[given.verdict].headline(given)}</p>
          <p>${given.text.join(' ')}</p>
        </div>`}
      <//>
    <//>`;
}

function Times({ queue }) {
  const rows = [{ title: 'Waiting for a consumer', ...queue.wait }, { title: 'Being worked on', ...queue.service }];
  const columns = [
    { title: 'Time spent', cell: (row) => row.title },
    ...[['Mean', 'mean'], ['Median', 'p50'], ['95%', 'p95'], ['99%', 'p99']].map(([title, key]) => countColumn(title, (row) => row[`${key}_millis`], undefined, duration)),
  ];
  return html`<${Card} title="Times"><${Table} label="Times" columns=${columns} rows=${rows} /><//>`;
}

function QueueConsumers({ route, page }) {
  return html`
    <${Card} title="Consumers">
      <${Loaded} from=${useResource(route)}>${({ consumer_details: consumers = [] }) => html`
        <${Table} label="Consumers" columns=${CONSUMER_COLUMNS} rows=${consumers.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
          empty=${html`<${Empty} icon="inbox" title="No consumers">Messages wait until one comes, or until a client asks for them.<//>`} />
        <${Pager} page=${page} total=${consumers.length} />`}
      <//>
    <//>`;
}
