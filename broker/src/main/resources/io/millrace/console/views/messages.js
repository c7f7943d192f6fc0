// The message browser of a queue or a stream. Looking takes nothing from the consumers.
import { html } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { deathTitle } from '../core/diagnosis.js';
import { bytes, clock, count, day, moment, plural, text, words } from '../core/format.js';
import { refresh, useResource } from '../core/resource.js';
import { amend, currentPlace, go } from '../core/router.js';
import { Choice, Filter } from '../ui/fields.js';
import { Button, Icon, IconButton } from '../ui/icon.js';
import { Card } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { PAGE_SIZE, Table } from '../ui/table.js';
import { Message, State } from './message.js';
import { RepairButton } from './repairs.js';

const PREVIEW_BYTES = 200;
const STATES = [['', 'All'], ['ready', 'Ready'], ['in_flight', 'In flight'], ['delayed', 'Delayed']];

/** The conditions that other pages link with. */
const CONDITIONS = ['id', 'reason', 'source', 'error'];

const narrow = (changes) => amend({ ...changes, cursor: '', ref: '' });

function here(changes) {
  const { where, query } = currentPlace();
  return withQuery(`#/${where}`, { ...query, ...changes });
}

/** A stream has `partitions`, a count, and its records cannot be changed. */
export function Messages({ route, vhost, name, query, partitions }) {
  const filter = Object.fromEntries(['state', 'text', 'header', ...CONDITIONS].filter((key) => query[key]).map((key) => [key, query[key]]));
  const page = useResource(withQuery(`${route}/messages`, {
    ...filter,
    partition: query.partition,
    since_millis: query.since,
    cursor: query.cursor,
    limit: PAGE_SIZE,
    body_bytes: PREVIEW_BYTES,
  }), 0);
  const isStream = partitions !== undefined;

  return html`
    <div class=${query.ref ? 'browser open' : 'browser'}>
      <${Card} actions=${html`<${Filters} query=${query} partitions=${partitions} />`}>
        <${Loaded} from=${page}>${(found) => html`
          ${!isStream && found.messages.length > 0 && html`<${BulkActions} vhost=${vhost} queue=${name} filter=${filter} found=${found} isStale=${page.stale} isWhole=${!query.cursor && !found.cursor} />`}
          <${Found} found=${found} query=${query} isFiltered=${Object.keys(filter).length > 0} isStream=${isStream} />`}
        <//>
      <//>
      ${query.ref && html`<${Message} key=${query.ref} route=${route} vhost=${vhost} queue=${name} reference=${query.ref} isStream=${isStream} />`}
    </div>`;
}

function Filters({ query, partitions }) {
  const partitionChoice = html`
    <select aria-label="Partition" value=${query.partition ?? ''} onChange=${(event) => narrow({ partition: event.target.value })}>
      <option value="">All partitions</option>
      ${Array.from({ length: partitions ?? 0 }, (_, index) => html`<option value=${index}>Partition ${index}</option>`)}
    </select>`;
  return html`
    <div class="row filters">
      ${partitions ? partitionChoice : html`<${Choice} label="State" options=${STATES} value=${query.state ?? ''} onChange=${(state) => narrow({ state })} />`}
      <${Filter} label="Search messages" value=${query.text} onChange=${(wanted) => narrow({ text: wanted })} />
      ${partitions && html`<${Since} millis=${Number(query.since)} />`}
      ${['header', ...CONDITIONS].filter((key) => query[key]).map((key) => html`
        <button type="button" class="condition" title="Remove this condition" onClick=${() => narrow({ [key]: '' })}>
          ${words(key)}: <b>${query[key] === '-' ? 'none' : query[key]}</b><${Icon} name="close" />
        </button>`)}
      <${IconButton} icon="redo" label="Look again" onClick=${refresh} />
    </div>`;
}

function Since({ millis }) {
  return html`
    <input type="datetime-local" step="1" aria-label="From this time on" title="From this time on" value=${millis ? `${day(millis)}T${clock(millis)}` : ''}
      onChange=${(event) => narrow({ since: new Date(event.target.value).getTime() || '' })} />
    <${Button} onClick=${() => narrow({ since: Date.now() - 60_000 })}>Last minute<//>`;
}

function BulkActions({ vhost, queue, filter: { header, ...filter }, found: { messages }, isWhole, isStale }) {
  const isFiltered = header || Object.keys(filter).length > 0;
  const subject = isFiltered ? `every message of ${queue} that matches` : `every message of ${queue}`;
  const [, headerName, headerValue] = header?.match(/^([^=]*)=?(.*)$/s) ?? [];
  const selection = { filter: header ? { ...filter, headers: { [headerName]: headerValue } } : filter };
  const actions = [messages.some(({ reason }) => reason) && 'redrive', messages.some(({ state }) => state === 'delayed') && 'retry', 'move', 'delete'];
  return html`
    <div class="row bulk">
      <span class="muted">${isWhole ? plural(messages.length, 'message') : `${count(messages.length)} on this page`}</span>
      ${actions.filter(Boolean).map((action) => html`
        <${RepairButton} key=${action} action=${action} suffix=${isFiltered ? ' matches' : ' all'} vhost=${vhost} queue=${queue}
          selection=${selection} subject=${subject} disabled=${isStale} onDone=${() => narrow({})} />`)}
    </div>`;
}

function Found({ found: { messages, cursor, examined, timed_out: isTimedOut }, query, isFiltered, isStream }) {
  const open = (message) => html`
    <a id="message-${message.ref}" href=${here({ ref: message.ref })} aria-current=${message.ref === query.ref ? 'true' : undefined}>${message.id || message.ref}</a>`;
  const columns = [
    { title: 'Message', class: 'short', cell: open },
    { title: 'Key', class: 'short', cell: (message) => text(message.headers['x-key']), isHidden: !messages.some(({ headers }) => 'x-key' in headers) },
    { title: 'State', cell: (message) => html`<${State} message=${message} />`, isHidden: isStream },
    { title: 'Cause', class: 'short', cell: (message) => deathTitle(message.reason), isHidden: query.ref || !messages.some(({ reason }) => reason) },
    { title: 'Body', class: 'preview', cell: (message) => (message.body_encoding === 'text' ? html`<code>${message.body}</code>` : html`<span class="faint">binary</span>`) },
    { title: 'Size', isNumber: true, cell: (message) => bytes(message.body_size), isHidden: query.ref },
    { title: 'Arrived', class: 'time', cell: (message) => moment(message.time_millis), isHidden: query.ref },
  ];
  const empty = html`<${Empty} icon=${isFiltered ? 'search' : 'queue'} title=${isFiltered ? 'No message matches' : 'No messages'}>A trace also finds those that have left.<//>`;
  return html`
    <${Table} label="Messages" columns=${columns} rows=${messages} rowKey=${(message) => message.ref} empty=${!isTimedOut && empty} />
    ${isTimedOut && html`<${Notice}>The search paused after ${plural(examined, 'message')}. There may be more matches further on.<//>`}
    ${(cursor || query.cursor) && html`
      <nav class="pager" aria-label="Pages of messages">
        <${Button} aria-disabled=${!query.cursor} onClick=${() => go(here({ cursor: '', ref: '' }))}>First page<//>
        <${Button} aria-disabled=${!cursor} onClick=${() => cursor && go(here({ cursor, ref: '' }))}>${isTimedOut ? 'Search on' : 'Next page'}<//>
      </nav>`}`;
}
