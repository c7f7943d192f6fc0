import { html } from '../lib/preact.js';
import { path, put, remove } from '../core/api.js';
import { useResource } from '../core/resource.js';
import { link } from '../core/router.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Page } from '../ui/page.js';
import { actionColumn } from '../ui/table.js';

export function Vhosts({ query }) {
  const vhosts = useResource('vhosts?disable_stats=true', 0);
  const columns = [
    { title: 'Name', cell: ({ name }) => html`<a href=${link('', { vhost: name })}>${name}</a>` },
    { title: 'Description', cell: (vhost) => vhost.description },
    { title: 'Default queue type', cell: (vhost) => vhost.default_queue_type },
    actionColumn((vhost) => !vhost.protected_from_deletion && html`<${IconButton} icon="trash" label="Delete ${vhost.name}" onClick=${() => erase(vhost)} />`),
  ];
  return html`
    <${Page} title="Virtual hosts" about="Each has its own queues, streams, exchanges and permissions."
      actions=${html`<${Button} icon="plus" onClick=${() => create(vhosts.data ?? [])}>New virtual host<//>`}>
      <${WholeList} label="Virtual hosts" query=${query} resource=${vhosts} columns=${columns} rowKey=${(vhost) => vhost.name} />
    <//>`;
}

function create(existing) {
  ask({
    title: 'New virtual host',
    verb: 'Create',
    body: html`<${Field} label="Name" name="name" required /><${Field} label="Description" name="description" />`,
    run: async ({ name, description }) => {
      if (existing.some((other) => other.name === name)) throw new Error(`There is a virtual host named ${name} already`);
      await put(path`vhosts/${name}`, { description });
      return `Created ${name}.`;
    },
  });
}

function erase({ name }) {
  ask({
    title: `Delete ${name}?`,
    body: html`<p>All its queues, streams and messages go for good, and its connections end.</p><${Field} label="Type its name to confirm" name="typed" required />`,
    verb: 'Delete',
    isDangerous: true,
    run: async ({ typed }) => {
      if (typed !== name) throw new Error('That is not its name');
      await remove(path`vhosts/${name}`);
      return `Deleted ${name}.`;
    },
  });
}
