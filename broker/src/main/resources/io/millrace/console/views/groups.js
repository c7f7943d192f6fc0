// Kafka's consumer groups and share groups.
import { html } from '../lib/preact.js';
import { path, withQuery } from '../core/api.js';
import { count, words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { link, streamLink } from '../core/router.js';
import { WholeList } from '../ui/list.js';
import { Badge, Bar, Card, Page, Stat, Stats } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { PAGE_SIZE, Pager, Table, countColumn, pageIn, useVhostColumn } from '../ui/table.js';

function GroupState({ group: { state, lag, member_count: members } }) {
  return html`<${Badge} tone=${state === 'stable' ? 'good' : members === 0 && !lag ? '' : 'warn'}>${words(state)}<//>`;
}

function lagColumn(rows = []) {
  const most = rows.reduce((max, row) => Math.max(max, row.lag ?? 0), 1);
  return countColumn('Lag', (row) => row.lag, 'lag', (lag) => html`${count(lag)}<${Bar} share=${lag / most} />`);
}

export function Groups({ vhost, query }) {
  const groups = useResource(withQuery('groups', { vhost }));
  const columns = [
    { title: 'Name', cell: (group) => html`<a href=${link(path`groups/${group.vhost}/${group.name}`)}>${group.name}</a>` },
    useVhostColumn(),
    { title: 'Type', cell: (group) => group.type },
    { title: 'State', cell: (group) => html`<${GroupState} group=${group} />` },
    countColumn('Members', (group) => group.member_count, 'member_count'),
    lagColumn(groups.data?.items),
  ];
  return html`
    <${Page} title="Groups" about="Kafka's consumer groups and share groups. Lag is what a group has yet to read.">
      <${WholeList} label="Groups" query=${query} resource=${groups} itemsOf=${(data) => data.items} columns=${columns}
        rowKey=${(group) => path`${group.vhost}/${group.name}`}
        empty=${html`<${Empty} icon="group" title="No groups yet">One appears when a Kafka consumer subscribes or commits an offset.<//>`} />
    <//>`;
}

export function Group({ vhost, name, query }) {
  const resource = useResource(path`groups/${vhost}/${name}`);
  const page = pageIn(query);
  const partitionColumns = [
    { title: 'Stream', cell: (row) => html`<a href=${streamLink(vhost, row.stream)}>${row.stream}</a>` },
    { title: 'Partition', isNumber: true, cell: (row) => row.partition },
    countColumn('Committed', (row) => row.offset),
    countColumn('End', (row) => row.end),
    lagColumn(resource.data?.partitions),
  ];
  const memberColumns = [
    { title: 'Client', cell: (member) => member.client_id },
    { title: 'Host', cell: (member) => member.host.replace(/^\//, '') },
    { title: 'Member id', cell: (member) => html`<code>${member.id}</code>` },
  ];
  return html`
    <${Page} title=${name} parent=${{ title: 'Groups', href: link('groups') }} badges=${resource.data && html`<${GroupState} group=${resource.data} />`}>
      <${Loaded} from=${resource}>${({ lag, type, members, partitions }) => html`
        <${Stats}>
          <${Stat} label="Lag" value=${count(lag)} />
          <${Stat} label="Members" value=${count(members.length)} />
          <${Stat} label="Type" value=${words(type)} />
        <//>
        <${Card} title="Partitions">
          <${Table} label="Partitions" columns=${partitionColumns} rows=${partitions.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
            empty=${html`<${Empty} icon="stream" title="No offsets">The group has committed nothing yet.<//>`} />
          <${Pager} page=${page} total=${partitions.length} />
        <//>
        <${Card} title="Members">
          <${Table} label="Members" columns=${memberColumns} rows=${members} empty=${html`<${Empty} icon="group" title="No members">Nobody reads for this group now.<//>`} />
        <//>`}
      <//>
    <//>`;
}
