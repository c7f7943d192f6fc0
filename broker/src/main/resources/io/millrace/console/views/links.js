// Links to other brokers, which the API calls shovels.
import { html } from '../lib/preact.js';
import { path, put, remove, within } from '../core/api.js';
import { words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Badge, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { actionColumn, countColumn, useVhostColumn } from '../ui/table.js';
import { attempt } from '../ui/toast.js';

const STATE_TONES = { running: 'good', starting: 'warn', terminated: 'bad' };

function end(link, side) {
  const [queue, exchange, uri] = ['queue', 'exchange', 'uri'].map((field) => link[`${side}_${field}`]);
  const broker = /^amqps?:\/\/(\/|$)/.test(uri) ? 'this broker' : uri;
  return html`<p>${queue || (exchange && `exchange ${exchange}`)}</p><p class="muted">${broker}</p>`;
}

export function Links({ vhost, query }) {
  const { vhosts } = useSession();
  const links = useResource(within('shovels', vhost), 2000);
  const restart = (link) => attempt(() => remove(path`shovels/vhost/${link.vhost}/${link.name}/restart`), `Restarting ${link.name}.`);
  const columns = [
    { title: 'Name', class: 'short', cell: (link) => html`<strong>${link.name}</strong>` },
    useVhostColumn(),
    { title: 'State', cell: (link) => html`<${Badge} tone=${STATE_TONES[link.state]}>${words(link.state)}<//><p class="muted">${link.reason}</p>` },
    { title: 'From', class: 'short', cell: (link) => end(link, 'src') },
    { title: 'To', class: 'short', cell: (link) => end(link, 'dest') },
    countColumn('Forwarded', (link) => link.forwarded, 'forwarded'),
    countColumn('Pending', (link) => link.pending, 'pending'),
    actionColumn((link) => html`
      <${IconButton} icon="redo" label="Restart ${link.name}" onClick=${() => restart(link)} />
      <${IconButton} icon="trash" label="Delete ${link.name}" onClick=${() => erase(link)} />`),
  ];
  return html`
    <${Page} title="Links" about="Each forwards messages to another broker, or fetches them from one."
      actions=${html`<${Button} icon="plus" onClick=${() => create(vhosts, vhost, links.data ?? [])}>New link<//>`}>
      <${WholeList} label="Links" query=${query} resource=${links} columns=${columns}
        rowKey=${(link) => path`${link.vhost}/${link.name}`}
        empty=${html`<${Empty} icon="link" title="No links">A link moves the messages of a queue to another broker, and outlasts an outage of either.<//>`} />
    <//>`;
}

function create(vhosts, chosen, existing) {
  const address = { placeholder: 'amqp://user:password@host', hint: 'Empty for this broker.' };
  ask({
    title: 'New link',
    verb: 'Create',
    body: html`
      <${Field} label="Name" name="name" required />
      <${Field} label="Virtual host" name="vhost" options=${vhosts.map((name) => [name])} initial=${chosen} />
      <${Field} label="From the broker" name="fromUri" ...${address} />
      <${Field} label="From the queue" name="from" required />
      <${Field} label="To the broker" name="toUri" ...${address} />
      <${Field} label="To the queue" name="to" required />`,
    run: async ({ name, vhost, fromUri, from, toUri, to }) => {
      if (existing.some((other) => other.name === name && other.vhost === vhost)) throw new Error(`There is a link named ${name} already`);
      const here = path`amqp:///${vhost}`;
      const value = { 'src-uri': fromUri || here, 'src-queue': from, 'dest-uri': toUri || here, 'dest-queue': to };
      await put(path`parameters/shovel/${vhost}/${name}`, { value });
      return `Created ${name}.`;
    },
  });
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
