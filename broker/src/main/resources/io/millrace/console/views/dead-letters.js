import { html } from '../lib/preact.js';
import { within } from '../core/api.js';
import { deathTitle } from '../core/diagnosis.js';
import { count, moment, plural } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { queueLink } from '../core/router.js';
import { WholeList } from '../ui/list.js';
import { Bar, Page } from '../ui/page.js';
import { Empty, Notice } from '../ui/states.js';
import { actionColumn, useVhostColumn } from '../ui/table.js';
import { RepairButton } from './repairs.js';

/** In a filter, a dash stands for "has none". */
const filterOf = ({ reason, source, error }) => ({ reason: reason || '-', source: source || '-', error: error || '-' });

export function DeadLetters({ vhost, query }) {
  const resource = useResource(within('dead-letters', vhost), 15_000);
  const most = resource.data?.causes[0]?.count;
  const columns = [
    { title: 'Cause', cell: (cause) => html`<strong>${deathTitle(cause.reason)}</strong>${cause.error && html`<pre class="muted">${cause.example_error}</pre>`}` },
    { title: 'Died in', cell: (cause) => cause.source && html`<a href=${queueLink(cause.vhost, cause.source)}>${cause.source}</a>` },
    { title: 'Kept in', cell: (cause) => html`<a href=${queueLink(cause.vhost, cause.queue)}>${cause.queue}</a>` },
    useVhostColumn(),
    { title: 'Messages', isNumber: true, cell: (cause) => html`${count(cause.count)}<${Bar} share=${cause.count / most} tone="warn" />` },
    { title: 'Latest', class: 'time', cell: (cause) => moment(cause.last_millis) },
    actionColumn((cause) => html`
      <a class="button" href=${queueLink(cause.vhost, cause.queue, 'messages', filterOf(cause))}>Browse</a>
      <${RepairButton} action="redrive" vhost=${cause.vhost} queue=${cause.queue} selection=${{ filter: filterOf(cause) }}
        subject="all of this cause, now ${plural(cause.count, 'message')}" />`),
  ];
  return html`
    <${Page} title="Dead letters" about="Grouped by cause. Errors that differ only in their numbers count as one.">
      ${resource.data?.complete === false && html`<${Notice}>These are the causes of the first ${plural(resource.data.examined, 'message')}. There are more.<//>`}
      <${WholeList} label="Causes" query=${query} resource=${resource} itemsOf=${(data) => data.causes} columns=${columns}
        textOf=${(cause) => [cause.queue, cause.source, deathTitle(cause.reason), cause.example_error].join(' ')}
        rowKey=${(cause) => JSON.stringify([cause.vhost, cause.queue, filterOf(cause)])}
        empty=${html`<${Empty} icon="check" tone="good" title="No dead letters">A message that is rejected, expires or fails too often shows up here, if its queue has a dead-letter exchange.<//>`} />
    <//>`;
}
