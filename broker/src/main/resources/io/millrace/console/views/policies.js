import { html } from '../lib/preact.js';
import { path, put, remove, within } from '../core/api.js';
import { useResource } from '../core/resource.js';
import { amend } from '../core/router.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Choice, Field, objectIn } from '../ui/fields.js';
import { Button, IconButton } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Chips, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { actionColumn, useVhostColumn } from '../ui/table.js';

const KINDS = [['policies', 'Policies'], ['operator-policies', 'Operator policies']];
const TARGETS = ['queues', 'classic_queues', 'quorum_queues', 'streams', 'exchanges', 'all'].map((target) => [target, target.replace('_', ' ')]);

export function Policies({ vhost, query }) {
  const { vhosts } = useSession();
  const kind = query.kind === 'operator-policies' ? query.kind : 'policies';
  const columns = [
    { title: 'Name', cell: (policy) => html`<strong>${policy.name}</strong>` },
    useVhostColumn(),
    { title: 'Pattern', cell: (policy) => html`<code>${policy.pattern}</code>` },
    { title: 'Applies to', cell: (policy) => policy['apply-to'].replace('_', ' ') },
    { title: 'Priority', sort: 'priority', isNumber: true, cell: (policy) => policy.priority },
    { title: 'Definition', cell: (policy) => html`<${Chips} of=${policy.definition} />` },
    actionColumn((policy) => html`
      <${IconButton} icon="edit" label="Change ${policy.name}" onClick=${() => edit(kind, policy, [policy.vhost])} />
      <${IconButton} icon="trash" label="Delete ${policy.name}" onClick=${() => erase(kind, policy)} />`),
  ];
  const actions = html`
    <${Choice} label="Kind" options=${KINDS} value=${kind} onChange=${(chosen) => amend({ kind: chosen, page: '' })} />
    <${Button} icon="plus" onClick=${() => edit(kind, { vhost }, vhosts)}>New policy<//>`;
  return html`
    <${Page} title="Policies" about="Of those that match a name, the one with the highest priority applies." actions=${actions}>
      <${WholeList} label="Policies" query=${query} resource=${useResource(within(kind, vhost), 0)} columns=${columns}
        empty=${html`<${Empty} icon="sliders" title="No policies">A policy changes limits, retries and dead-lettering on live queues, with no change to their clients.<//>`} />
    <//>`;
}

function edit(kind, policy, vhosts) {
  ask({
    title: policy.name ? `Change ${policy.name}` : 'New policy',
    verb: 'Save',
    body: html`
      ${!policy.name && html`<${Field} label="Name" name="name" required />`}
      <${Field} label="Virtual host" name="vhost" options=${vhosts.map((name) => [name])} initial=${policy.vhost} />
      <${Field} label="Pattern" name="pattern" initial=${policy.pattern} required placeholder=${'^orders\\.'} hint="A regular expression for names." />
      <${Field} label="Applies to" name="applyTo" options=${TARGETS} initial=${policy['apply-to']} />
      <${Field} label="Priority" name="priority" type="number" initial=${policy.priority ?? 0} required />
      <${Field} label="Definition" name="definition" rows="5" required initial=${JSON.stringify(policy.definition, null, 2)}
        placeholder='{"max-length": 100000, "dead-letter-exchange": "dead"}' />`,
    run: async ({ name = policy.name, vhost, pattern, applyTo, priority, definition }) => {
      const body = { pattern, 'apply-to': applyTo, priority: Number(priority), definition: objectIn(definition, 'Definition') };
      await put(kind + path`/${vhost}/${name}`, body);
      return `Saved ${name}.`;
    },
  });
}

function erase(kind, { vhost, name }) {
  ask({
    title: `Delete ${name}?`,
    body: html`<p>What it applies to falls back to the next policy that matches, or to its own arguments.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: () => remove(kind + path`/${vhost}/${name}`).then(() => `Deleted ${name}.`),
  });
}
