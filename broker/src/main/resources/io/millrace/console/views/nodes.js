import { html } from '../lib/preact.js';
import { bytes, count, duration, words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { Badge, Card, Page, Stat, Stats } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Table, countColumn } from '../ui/table.js';

const ROLE_TONES = { leader: 'info', catching_up: 'warn', unreachable: 'bad' };

const yesOrNo = (isSo) => html`<${Badge} tone=${isSo ? 'good' : 'warn'}>${isSo ? 'Yes' : 'No'}<//>`;

export function Nodes() {
  return html`
    <${Page} title="Nodes">
      <${Loaded} from=${useResource('cluster', 2000)}>${(cluster) => html`<${Members} cluster=${cluster} />`}<//>
      <${Loaded} from=${useResource('nodes')}>${(nodes) => nodes.filter((node) => node.uptime).map((node) => html`<${Resources} node=${node} />`)}<//>
    <//>`;
}

function Members({ cluster: { node, leader, term, members } }) {
  const columns = [
    { title: 'Node', cell: (member) => html`<strong>${member.id}</strong>${member.id === node && html`<${Badge}>this one<//>`}` },
    { title: 'Address', cell: (member) => member.address, isHidden: members.length === 1 },
    { title: 'Role', cell: (member) => html`<${Badge} tone=${ROLE_TONES[member.role]}>${words(member.role)}<//>` },
    { title: 'Votes', cell: (member) => yesOrNo(member.votes) },
    { title: 'Takes clients', cell: (member) => yesOrNo(member.ready) },
    { title: 'Safe to stop', cell: (member) => yesOrNo(member.safe_to_stop), isHidden: members.length === 1 },
    countColumn('Batches behind', (member) => (member.lag < 0 ? null : member.lag)),
    countColumn('Feature level', (member) => member.feature_level || null),
  ];
  const summary = leader ? html`<span class="muted">Node ${leader} leads, in term ${term}</span>` : html`<${Badge} tone="bad">No leader<//>`;
  return html`<${Card} title="Members" actions=${summary}><${Table} label="Members" columns=${columns} rows=${members} /><//>`;
}

function Resources({ node }) {
  return html`
    <h2>${node.name}</h2>
    <${Stats}>
      <${Stat} label="Running for" value=${duration(node.uptime)} />
      <${Stat} label="Memory" value=${bytes(node.mem_used)} note="of ${bytes(node.mem_limit)}" />
      <${Stat} label="Free disk" value=${bytes(node.disk_free)} note="publishers wait below ${bytes(node.disk_free_limit)}" tone=${node.disk_free_alarm ? 'bad' : ''} />
      <${Stat} label="Processors" value=${count(node.processors)} />
    <//>`;
}
