import { html } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { moment } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { WholeList } from '../ui/list.js';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { useVhostColumn } from '../ui/table.js';

export function Activity({ vhost, query }) {
  const columns = [
    { title: 'Time', class: 'time', cell: (note) => moment(note.time_millis) },
    { title: 'What', class: 'wide', cell: (note) => note.text },
    { title: 'Who', cell: (note) => html`<span class="muted">${note.actor}</span>` },
    useVhostColumn((note) => note.virtual_host),
  ];
  return html`
    <${Page} title="Activity" about="The latest 1,000 changes of definitions and failed logins. A trace tells of a single message.">
      <${WholeList} label="Activity" query=${query} resource=${useResource(withQuery('activity', { vhost, limit: 1000 }), 15_000)}
        itemsOf=${(data) => data.notes} textOf=${(note) => `${note.text} ${note.actor}`} columns=${columns}
        empty=${html`<${Empty} icon="clock" title="Nothing has happened yet" />`} />
    <//>`;
}
