import { html } from '../lib/preact.js';
import { path, put, withQuery, within } from '../core/api.js';
import { diagnose, isUnattended } from '../core/diagnosis.js';
import { duration, percent, rate } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { amend, go, queueLink } from '../core/router.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field, objectIn } from '../ui/fields.js';
import { Button } from '../ui/icon.js';
import { List } from '../ui/list.js';
import { Badge, Bar, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { PAGE_SIZE, countColumn, pageIn, useVhostColumn } from '../ui/table.js';

export const FIGURE_COLUMNS = [
  countColumn('Ready', (queue) => queue.ready, 'ready'),
  countColumn('In flight', (queue) => queue.unacknowledged),
  countColumn('Delayed', (queue) => queue.delayed),
  countColumn('Oldest', (queue) => queue.oldest_millis || null, 'oldest_millis', duration),
  countColumn('Arriving', (queue) => queue.rates.arrived, 'arrived', rate),
  countColumn('Completed', (queue) => queue.rates.completed, undefined, rate),
  countColumn('Consumers', (queue) => queue.consumers),
  countColumn('Busy', (queue) => queue.utilization, 'utilization', busy),
];

function busy(share) {
  return html`${percent(share)}${share !== null && html`<${Bar} share=${share} tone=${share > 0.9 ? 'warn' : 'info'} />`}`;
}

export function Health({ queue }) {
  const problem = diagnose(queue);
  return problem && html`<${Badge} tone=${problem.tone}>${problem.title}<//>`;
}

export function Queues({ vhost, query }) {
  const { vhosts } = useSession();
  const sort = query.sort ?? 'name';
  const offset = (pageIn(query) - 1) * PAGE_SIZE;
  const queues = useResource(withQuery('figures/queues', { vhost, name: query.q, sort, limit: PAGE_SIZE, offset }));
  const causes = useResource(queues.data?.items.some(isUnattended) ? within('dead-letters', vhost) : undefined, 60_000).data?.causes ?? [];
  const cell = (queue) => {
    const holdsDeadLetters = causes.some((cause) => cause.queue === queue.name && cause.vhost === queue.vhost);
    return html`<a href=${queueLink(queue.vhost, queue.name)}>${queue.name}</a><${Health} queue=${{ ...queue, holdsDeadLetters }} />`;
  };
  const name = { title: 'Name', sort: 'name', cell };
  return html`
    <${Page} title="Queues" actions=${html`<${Button} icon="plus" onClick=${() => declare(vhosts, vhost)}>New queue<//>`}>
      <${List} label="Queues" query=${query} resource=${queues} columns=${[name, useVhostColumn(), ...FIGURE_COLUMNS]}
        rowKey=${(queue) => path`${queue.vhost}/${queue.name}`}
        order=${{ sort, isFalling: sort !== 'name' }} onSort=${(column) => amend({ sort: column.sort, page: '' })}
        empty=${html`<${Empty} icon="queue" title="No queues yet">They appear here as soon as a client declares one.<//>`} />
    <//>`;
}

function declare(vhosts, chosen) {
  ask({
    title: 'New queue',
    verb: 'Create',
    body: html`
      <${Field} label="Name" name="name" required />
      <${Field} label="Virtual host" name="vhost" options=${vhosts.map((name) => [name])} initial=${chosen} />
      <${Field} label="Arguments" name="settings" rows="4" placeholder='{"x-delivery-limit": 5, "x-retry-delay": 1000}' hint="A JSON object. Optional." />`,
    run: async ({ name, vhost, settings }) => {
      await put(path`queues/${vhost}/${name}`, { durable: true, arguments: objectIn(settings, 'Arguments') });
      go(queueLink(vhost, name));
    },
  });
}
