import { html } from '../lib/preact.js';
import { path, put, remove, within } from '../core/api.js';
import { rate } from '../core/format.js';
import { link } from '../core/router.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field, objectIn } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { ServerList } from '../ui/list.js';
import { Badge, Chips, Page } from '../ui/page.js';
import { actionColumn, countColumn, useVhostColumn } from '../ui/table.js';
import { publishThrough } from './publish.js';

const TYPES = ['direct', 'topic', 'fanout', 'headers', 'x-consistent-hash', 'x-delayed-message'].map((type) => [type]);

const isBuiltIn = ({ name }) => name === '' || name.startsWith('amq.');

function rateColumn(title, figure) {
  return countColumn(title, (exchange) => exchange.message_stats?.[figure]?.rate ?? 0, `message_stats.${figure}.rate`, rate);
}

function nameOf({ vhost, name, internal }) {
  if (name === '') return html`<span class="muted">The default exchange</span>`;
  return html`<a href=${link('routing', { vhost, exchange: name })}>${name}</a>${internal && html`<${Badge}>Internal<//>`}`;
}

export function Exchanges({ vhost, query }) {
  const { vhosts } = useSession();
  const columns = [
    { title: 'Name', sort: 'name', cell: nameOf },
    useVhostColumn(),
    { title: 'Type', sort: 'type', cell: (exchange) => exchange.type },
    { title: 'Arguments', cell: (exchange) => html`<${Chips} of=${exchange.arguments} />` },
    rateColumn('Published', 'publish_in_details'),
    rateColumn('Routed', 'publish_out_details'),
    actionColumn((exchange) => html`
      ${!isBuiltIn(exchange) && html`<${IconButton} icon="trash" label="Delete ${exchange.name}" onClick=${() => erase(exchange)} />`}
      ${exchange.name && !exchange.internal && html`
        <${IconButton} icon="send" label="Publish to ${exchange.name}" onClick=${() => publishThrough(exchange.vhost, exchange.name)} />`}`),
  ];
  return html`
    <${Page} title="Exchanges" actions=${html`<${Button} icon="plus" onClick=${() => declare(vhosts, vhost)}>New exchange<//>`}>
      <${ServerList} label="Exchanges" route=${within('exchanges', vhost)} query=${query} columns=${columns}
        rowKey=${(exchange) => path`${exchange.vhost}/${exchange.name}`} />
    <//>`;
}

function declare(vhosts, chosen) {
  ask({
    title: 'New exchange',
    verb: 'Create',
    body: html`
      <${Field} label="Name" name="name" required />
      <${Field} label="Virtual host" name="vhost" options=${vhosts.map((name) => [name])} initial=${chosen} />
      <${Field} label="Type" name="type" options=${TYPES} />
      <${Field} label="Arguments" name="settings" rows="3" placeholder='{"alternate-exchange": "unrouted"}' hint="A JSON object. Optional." />`,
    run: async ({ name, vhost, type, settings }) => {
      await put(path`exchanges/${vhost}/${name}`, { type, durable: true, arguments: objectIn(settings, 'Arguments') });
      return `Created ${name}.`;
    },
  });
}

function erase({ vhost, name }) {
  ask({
    title: `Delete ${name}?`,
    body: html`<p>Its bindings go with it, and whoever publishes to it gets an error.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: () => remove(path`exchanges/${vhost}/${name}`).then(() => `Deleted ${name}.`),
  });
}
