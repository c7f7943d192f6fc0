// How a queue or a stream is declared, which policy changes that, and what routes to it.
import { html } from '../lib/preact.js';
import { path, post, remove } from '../core/api.js';
import { text } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { link } from '../core/router.js';
import { ask } from '../ui/dialog.js';
import { Field, objectIn } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { Card, Chips, Facts } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, actionColumn } from '../ui/table.js';

const settings = (table) => Object.entries(table ?? {}).map(([name, value]) => [name, html`<code>${text(value)}</code>`]);

export function QueueSetup({ route, vhost, name }) {
  return html`
    <${Loaded} from=${useResource(route, 0)}>${(queue) => html`
      <div class="columns">
        <${Card} title="Declaration">
          <div class="card-body">
            <${Facts} of=${[
              ['Type', queue.type],
              ['Lifetime', queue.exclusive ? 'as long as its connection' : queue.auto_delete ? 'until its last consumer leaves' : 'until it is deleted'],
              ...settings(queue.arguments),
            ]} />
          </div>
        <//>
        <${Card} title="Policy"><div class="card-body"><${Policy} queue=${queue} /></div><//>
      </div>`}
    <//>
    <${Bindings} route=${route} vhost=${vhost} name=${name} />`;
}

function Policy({ queue }) {
  if (!queue.policy && !queue.operator_policy) return html`<p class="muted">No policy matches this name.</p>`;
  const named = (policy) => policy && html`<a href=${link('policies', { q: policy })}>${policy}</a>`;
  return html`<${Facts} of=${[['Policy', named(queue.policy)], ['Operator policy', named(queue.operator_policy)], ...settings(queue.effective_policy_definition)]} />`;
}

function Bindings({ route, vhost, name }) {
  const routeFrom = (exchange) => path`bindings/${vhost}/e/${exchange}/q/${name}`;
  const bind = () => ask({
    title: `Bind ${name} to an exchange`,
    verb: 'Bind',
    body: html`
      <${Field} label="Exchange" name="exchange" required />
      <${Field} label="Routing key" name="key" />
      <${Field} label="Arguments" name="filter" rows="2" placeholder=${'{"x-selector": "total > 100"}'} hint="A JSON object. Optional." />`,
    run: ({ exchange, key, filter }) => post(routeFrom(exchange), { routing_key: key, arguments: objectIn(filter, 'Arguments') }).then(() => 'Bound.'),
  });
  const unbind = (binding) => ask({
    title: `Unbind from ${binding.source}?`,
    body: html`<p>What only this binding routes will no longer reach ${name}.</p>`,
    verb: 'Unbind',
    isDangerous: true,
    run: () => remove(routeFrom(binding.source) + path`/${binding.properties_key}`).then(() => 'Unbound.'),
  });
  const columns = [
    { title: 'Exchange', cell: (binding) => html`<a href=${link('routing', { vhost, exchange: binding.source })}>${binding.source}</a>` },
    { title: 'Routing key', cell: (binding) => html`<code>${binding.routing_key}</code>` },
    { title: 'Arguments', cell: (binding) => html`<${Chips} of=${binding.arguments} />` },
    actionColumn((binding) => html`<${IconButton} icon="trash" label="Unbind from ${binding.source}" onClick=${() => unbind(binding)} />`),
  ];
  return html`
    <${Card} title="Bindings" actions=${html`<${Button} icon="plus" onClick=${bind}>Bind<//>`}>
      <${Loaded} from=${useResource(`${route}/bindings`, 0)}>${(bindings) => html`
        <${Table} label="Bindings" columns=${columns} rows=${bindings.filter((binding) => binding.source)}
          empty=${html`<${Empty} icon="routing" title="No bindings">It gets only what is sent to its name.<//>`} />`}
      <//>
    <//>`;
}
