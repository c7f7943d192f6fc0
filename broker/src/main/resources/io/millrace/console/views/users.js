// Users, and what each may do in each virtual host.
import { html } from '../lib/preact.js';
import { path, put, remove } from '../core/api.js';
import { useResource } from '../core/resource.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Badge, Chips, Page } from '../ui/page.js';
import { actionColumn } from '../ui/table.js';

const ROLES = [
  ['', 'None: only messaging clients'],
  ['management', 'Management: the console, in its virtual hosts'],
  ['policymaker', 'Policymaker: also policies'],
  ['monitoring', 'Monitoring: also sees all hosts and nodes'],
  ['administrator', 'Administrator: everything'],
];

export function Users({ query }) {
  const { vhosts } = useSession();
  const users = useResource('users', 0);
  const permissions = Map.groupBy(useResource('permissions', 0).data ?? [], (permission) => permission.user);
  const columns = [
    { title: 'Name', cell: (user) => html`<strong>${user.name}</strong>` },
    { title: 'Tags', cell: (user) => user.tags.map((tag) => html`<${Badge} tone=${tag === 'administrator' ? 'info' : ''}>${tag}<//>`) },
    { title: 'Permissions', class: 'wide', cell: (user) => html`<${Permissions} of=${permissions.get(user.name) ?? []} />` },
    actionColumn((user) => html`
      <${Button} aria-label="Grant to ${user.name}" onClick=${() => grant({ user: user.name }, vhosts)}>Grant<//>
      <${IconButton} icon="edit" label="Change ${user.name}" onClick=${() => edit(user)} />
      <${IconButton} icon="trash" label="Delete ${user.name}" onClick=${() => erase(user)} />`),
  ];
  return html`
    <${Page} title="Users" about="One set of users and permissions covers every protocol."
      actions=${html`<${Button} icon="plus" onClick=${() => edit(undefined, users.data)}>New user<//>`}>
      <${WholeList} label="Users" query=${query} resource=${users} columns=${columns} rowKey=${(user) => user.name} />
    <//>`;
}

function Permissions({ of }) {
  if (of.length === 0) return html`<span class="faint">No virtual host</span>`;
  return of.map((permission) => {
    const { user, vhost, configure, write, read } = permission;
    return html`
      <div class="row permission">
        <strong>${vhost}</strong><${Chips} of=${{ configure, write, read }} />
        <${IconButton} icon="edit" label="Change what ${user} may do in ${vhost}" onClick=${() => grant(permission, [vhost])} />
        <${IconButton} icon="close" label="Shut ${user} out of ${vhost}" onClick=${() => revoke(permission)} />
      </div>`;
  });
}

function edit(user, existing = []) {
  const tags = user?.tags.join(',') ?? '';
  const roles = ROLES.some(([role]) => role === tags) ? ROLES : [...ROLES, [tags]];
  ask({
    title: user ? `Change ${user.name}` : 'New user',
    verb: user ? 'Save' : 'Create',
    body: html`
      ${!user && html`<${Field} label="Name" name="name" required />`}
      <${Field} label="Password" name="password" type="password" autocomplete="new-password" required=${!user} hint=${user && 'Leave it empty to keep it.'} />
      <${Field} label="Tag" name="role" options=${roles} initial=${tags} />`,
    run: async ({ name = user.name, password, role }) => {
      if (existing.some((other) => other.name === name)) throw new Error(`There is a user named ${name} already`);
      await put(path`users/${name}`, { tags: role, password: password || undefined });
      return `Saved ${name}.`;
    },
  });
}

function erase({ name }) {
  ask({
    title: `Delete ${name}?`,
    body: html`<p>The user's connections end at once.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: () => remove(path`users/${name}`).then(() => `Deleted ${name}.`),
  });
}

function grant({ user, configure = '.*', write = '.*', read = '.*' }, vhosts) {
  ask({
    title: `What ${user} may do`,
    verb: 'Save',
    body: html`
      <p class="muted">Each is a regular expression for the names of queues, streams and exchanges. An empty one allows nothing.</p>
      <${Field} label="Virtual host" name="vhost" options=${vhosts.map((name) => [name])} />
      <${Field} label="Configure" name="configure" initial=${configure} hint="Declare and delete." />
      <${Field} label="Write" name="write" initial=${write} hint="Publish." />
      <${Field} label="Read" name="read" initial=${read} hint="Consume, browse and purge." />`,
    run: ({ vhost, ...rights }) => put(path`permissions/${vhost}/${user}`, rights).then(() => 'Saved.'),
  });
}

function revoke({ user, vhost }) {
  ask({
    title: `Shut ${user} out of ${vhost}?`,
    body: html`<p>The user loses all permissions in that virtual host.</p>`,
    verb: 'Revoke',
    isDangerous: true,
    run: () => remove(path`permissions/${vhost}/${user}`).then(() => 'Revoked.'),
  });
}
