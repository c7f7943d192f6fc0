// The keys with which a user's AWS clients sign their requests.
import { html, useState } from '../lib/preact.js';
import { path, post, remove } from '../core/api.js';
import { useResource } from '../core/resource.js';
import { amend } from '../core/router.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { Card, Facts, Page } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { Table, actionColumn } from '../ui/table.js';

export function Keys({ query }) {
  const users = useResource('users?columns=name', 0);
  const user = query.user ?? users.data?.[0]?.name;
  return html`
    <${Page} title="Access keys" about="SQS, SNS and Kinesis clients sign with a key, and have its user's permissions.">
      <${Loaded} from=${users}>${(all) => html`<${KeysOf} key=${user} user=${user} users=${all} />`}<//>
    <//>`;
}

function KeysOf({ user, users }) {
  const route = path`users/${user}/access-keys`;
  const keys = useResource(route, 0);
  const [made, setMade] = useState();
  const create = () => ask({ title: `New key for ${user}?`, verb: 'Create', run: () => post(route).then(setMade) });
  const erase = ({ id }) => ask({
    title: `Delete ${id}?`,
    body: html`<p>Clients that sign with it are no longer taken for ${user}.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: () => remove(route + path`/${id}`).then(() => `Deleted ${id}.`),
  });
  const columns = [
    { title: 'Access key id', cell: (key) => html`<code>${key.id}</code>` },
    actionColumn((key) => html`<${IconButton} icon="trash" label="Delete ${key.id}" onClick=${() => erase(key)} />`),
  ];
  const actions = html`
    <${Field} label="User" name="user" options=${users.map(({ name }) => [name])} initial=${user} onChange=${(event) => amend({ user: event.target.value })} />
    <${Button} icon="plus" onClick=${create}>New key<//>`;
  return html`
    ${keys.data?.some((key) => key.id === made?.id) && html`
      <${Notice} tone="good">
        Copy the secret now: it is not shown again.
        <${Facts} of=${[['AWS_ACCESS_KEY_ID', made.id], ['AWS_SECRET_ACCESS_KEY', made.secret]]} />
      <//>`}
    <${Card} actions=${actions}>
      <${Loaded} from=${keys}>${(rows) => html`
        <${Table} label="Access keys" columns=${columns} rows=${rows} rowKey=${(key) => key.id} empty=${html`<${Empty} icon="key" title="This user has no keys" />`} />`}
      <//>
    <//>`;
}
