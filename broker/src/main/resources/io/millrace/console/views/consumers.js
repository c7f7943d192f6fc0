import { html } from '../lib/preact.js';
import { within } from '../core/api.js';
import { count, words } from '../core/format.js';
import { link, queueLink } from '../core/router.js';
import { ServerList } from '../ui/list.js';
import { Badge, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { useVhostColumn } from '../ui/table.js';

const connection = ({ connection_name: name }) => name && html`<a href=${link('connections', { q: name })}>${name}</a>`;

export const CONSUMER_COLUMNS = [
  { title: 'Tag', sort: 'consumer_tag', cell: (one) => html`<code>${one.consumer_tag}</code>` },
  { title: 'Connection', cell: (one) => connection(one.channel_details) },
  { title: 'User', sort: 'channel_details.user', cell: (one) => one.channel_details.user },
  { title: 'Acknowledges', cell: (one) => (one.ack_required ? 'manually' : 'automatically') },
  { title: 'Prefetch', sort: 'prefetch_count', isNumber: true, cell: (one) => (one.prefetch_count ? count(one.prefetch_count) : 'no limit') },
  { title: 'State', cell: (one) => html`<${Badge} tone=${one.active ? 'good' : ''}>${words(one.activity_status)}<//>` },
];

export function Consumers({ vhost, query }) {
  const queue = { title: 'Queue', sort: 'queue.name', cell: (one) => html`<a href=${queueLink(one.queue.vhost, one.queue.name)}>${one.queue.name}</a>` };
  return html`
    <${Page} title="Consumers">
      <${ServerList} label="Consumers" route=${within('consumers', vhost)} query=${query} sort="queue.name"
        columns=${[queue, useVhostColumn((one) => one.queue.vhost), ...CONSUMER_COLUMNS]}
        empty=${html`<${Empty} icon="inbox" title="No consumers">Nobody is subscribed to a queue now.<//>`} />
    <//>`;
}
