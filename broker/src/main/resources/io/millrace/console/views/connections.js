import { html } from '../lib/preact.js';
import { path, remove } from '../core/api.js';
import { moment } from '../core/format.js';
import { hasTag, useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { IconButton } from '../ui/icon.js';
import { ServerList } from '../ui/list.js';
import { Badge, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { actionColumn, countColumn, useVhostColumn } from '../ui/table.js';

const titleOf = (connection) => connection.user_provided_name || connection.name;

export function Connections({ vhost, query }) {
  const seesAll = hasTag(useSession().user, 'monitoring');
  const columns = [
    { title: 'Client', sort: 'user_provided_name', cell: (one) => html`<strong>${titleOf(one)}</strong>${one.user_provided_name && html`<p class="muted">${one.name}</p>`}` },
    { title: 'Protocol', sort: 'protocol', cell: (one) => html`<span>${one.protocol}</span>${one.ssl && html`<${Badge} tone="good">TLS<//>`}` },
    { title: 'User', sort: 'user', cell: (one) => one.user },
    useVhostColumn(),
    countColumn('Channels', (one) => one.channels || null, 'channels'),
    { title: 'Since', sort: 'connected_at', class: 'time', cell: (one) => moment(one.connected_at) },
    actionColumn((one) => html`<${IconButton} icon="close" label="Close ${titleOf(one)}" onClick=${() => close(one)} />`),
  ];
  return html`
    <${Page} title="Connections">
      <${ServerList} label="Connections" route=${vhost ? path`vhosts/${vhost}/connections` : 'connections'} query=${query} sort="user_provided_name"
        columns=${columns} rowKey=${(one) => one.name}
        empty=${html`<${Empty} icon="plug" title="No connections">${seesAll ? 'Clients of every protocol show here.' : 'Without the tag “monitoring”, you see only your own.'}<//>`} />
    <//>`;
}

function close(connection) {
  ask({
    title: `Close ${titleOf(connection)}?`,
    body: html`<p>Its messages in flight go back to their queues. Most clients connect again by themselves.</p>`,
    verb: 'Close the connection',
    isDangerous: true,
    run: () => remove(path`connections/${connection.name}`).then(() => 'Closed.'),
  });
}
