// The limits of users and of virtual hosts.
import { html } from '../lib/preact.js';
import { path, put, remove } from '../core/api.js';
import { useResource } from '../core/resource.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { actionColumn, countColumn } from '../ui/table.js';

const LIMITS = ['max-connections', 'max-channels', 'max-queues'];
const HOLDERS = { user: 'User', vhost: 'Virtual host' };

export function Limits({ query }) {
  const { vhosts } = useSession();
  const users = (useResource('users?columns=name', 0).data ?? []).map((user) => user.name);
  const ofUsers = useResource('user-limits', 0);
  const ofHosts = useResource('vhost-limits', 0);
  const limits = {
    error: ofUsers.error ?? ofHosts.error,
    data: ofUsers.data && ofHosts.data && [...rowsOf('vhost', ofHosts.data), ...rowsOf('user', ofUsers.data)],
  };
  const columns = [
    { title: 'Name', cell: (row) => html`<strong>${row.name}</strong>` },
    { title: 'Kind', cell: (row) => HOLDERS[row.kind] },
    { title: 'Limit', cell: (row) => row.limit },
    countColumn('Value', (row) => row.value),
    actionColumn((row) => html`
      <${IconButton} icon="edit" label="Change ${row.limit} of ${row.name}" onClick=${() => set(row.kind, [row.name], [row.limit], row.value)} />
      <${IconButton} icon="trash" label="Lift ${row.limit} of ${row.name}" onClick=${() => lift(row)} />`),
  ];
  const actions = html`
    <${Button} icon="plus" onClick=${() => set('user', users, LIMITS)}>Limit a user<//>
    <${Button} icon="plus" onClick=${() => set('vhost', vhosts, LIMITS)}>Limit a virtual host<//>`;
  return html`
    <${Page} title="Limits" about="They count over all protocols and nodes. Lowering one ends nothing." actions=${actions}>
      <${WholeList} label="Limits" query=${query} resource=${limits} columns=${columns} rowKey=${routeOf}
        empty=${html`<${Empty} icon="gauge" title="Nothing is limited">A limit keeps one client from using up the broker.<//>`} />
    <//>`;
}

function rowsOf(kind, holders) {
  return holders.flatMap((holder) => Object.entries(holder.value).map(([limit, value]) => ({ kind, name: holder[kind], limit, value })));
}

function routeOf({ kind, name, limit }) {
  return path`${kind}-limits/${name}/${limit}`;
}

function set(kind, names, limits, value) {
  ask({
    title: 'Set a limit',
    verb: 'Save',
    body: html`
      <${Field} label=${HOLDERS[kind]} name="name" options=${names.map((name) => [name])} required />
      <${Field} label="Limit" name="limit" options=${limits.map((limit) => [limit])} />
      <${Field} label="Value" name="value" type="number" min="0" initial=${value} required />`,
    run: (form) => put(routeOf({ kind, ...form }), { value: Number(form.value) }).then(() => 'Saved.'),
  });
}

function lift(row) {
  ask({ title: `Lift ${row.limit} of ${row.name}?`, verb: 'Lift', run: () => remove(routeOf(row)).then(() => 'Lifted.') });
}
