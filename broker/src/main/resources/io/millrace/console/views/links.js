// Links to other brokers, which the API calls shovels.
import { html } from '../lib/preact.js';
import { path, remove, within } from '../core/api.js';
import { words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { ask } from '../ui/dialog.js';
import { IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Badge, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { actionColumn, countColumn, useVhostColumn } from '../ui/table.js';
import { attempt } from '../ui/toast.js';

const STATE_TONES = { running: 'good', starting: 'warn', terminated: 'bad' };

function end(link, side) {
  const [queue, exchange, uri] = ['queue', 'exchange', 'uri'].map((field) => link[`${side}_${field}`]);
  return html`<p>${queue ? `queue ${queue}` : exchange && `exchange ${exchange}`}</p><code class="muted">${uri}</code>`;
}

export function Links({ vhost, query }) {
  const restart = (link) => attempt(() => remove(path`shovels/vhost/${link.vhost}/${link.name}/restart`), `Restarting ${link.name}.`);
  const columns = [
    { title: 'Name', cell: (link) => html`<strong>${link.name}</strong>` },
    useVhostColumn(),
    { title: 'State', cell: (link) => html`<${Badge} tone=${STATE_TONES[link.state]}>${words(link.state)}<//><p class="muted">${link.reason}</p>` },
    { title: 'From', cell: (link) => end(link, 'src') },
    { title: 'To', cell: (link) => end(link, 'dest') },
    countColumn('Forwarded', (link) => link.forwarded, 'forwarded'),
    countColumn('Pending', (link) => link.pending, 'pending'),
    actionColumn((link) => html`
      <${IconButton} icon="redo" label="Restart ${link.name}" onClick=${() => restart(link)} />
      <${IconButton} icon="trash" label="Delete ${link.name}" onClick=${() => erase(link)} />`),
  ];
  return html`
    <${Page} title="Links" about="Each forwards messages to another broker, or fetches them from one.">
      <${WholeList} label="Links" query=${query} resource=${useResource(within('shovels', vhost), 2000)} columns=${columns}
        rowKey=${(link) => path`${link.vhost}/${link.name}`}
        empty=${html`<${Empty} icon="link" title="No links">A link is set up as a RabbitMQ shovel is: with a parameter of the component “shovel”.<//>`} />
    <//>`;
}

function erase({ vhost, name }) {
  ask({
    title: `Delete ${name}?`,
    body: html`<p>It stops forwarding, and its definition is gone.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: () => remove(path`parameters/shovel/${vhost}/${name}`).then(() => `Deleted ${name}.`),
  });
}
