// What happened to a message, as a timeline. All messages of a trace share one scale of time.
import { html } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { day, duration, moment, preciseClock } from '../core/format.js';
import { refresh, useResource } from '../core/resource.js';
import { link, queueLink, streamLink } from '../core/router.js';
import { fatesOf, stepsOf } from '../core/story.js';
import { Button } from '../ui/icon.js';
import { Badge, Card, Page } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';

const MAX_COPIES_NAMED = 5;

/** For each event: its title and tone, and the words that lead to its place and its actor. */
const EVENTS = {
  published: { title: 'Published', tone: 'info', at: 'to' },
  dead_lettered: { title: 'Dead-lettered', tone: 'bad', at: 'to' },
  redriven: { title: 'Redriven', tone: 'info', at: 'to' },
  moved: { title: 'Moved', tone: 'info', at: 'to' },
  fed: { title: 'Taken', tone: 'info', at: 'into' },
  delivered: { title: 'Delivered', tone: '', at: 'from', actor: 'to' },
  acknowledged: { title: 'Acknowledged', tone: 'good', at: 'in' },
  returned: { title: 'Returned', tone: 'warn', at: 'to' },
  rejected: { title: 'Rejected', tone: 'bad', at: 'in' },
  annotated: { title: 'Error attached', tone: 'warn', at: 'in' },
  expired: { title: 'Expired', tone: 'bad', at: 'in' },
  dropped: { title: 'Dropped', tone: 'bad', at: 'from' },
  purged: { title: 'Purged', tone: 'bad', at: 'from' },
  deleted: { title: 'Deleted', tone: 'bad', at: 'from' },
  aborted: { title: 'Aborted', tone: 'bad', at: 'in' },
};

/** Where a copy stands after these events. After any other, the event's title says it. */
const WAITING = { title: 'Waiting', tone: 'info' };
const STANDINGS = { published: WAITING, redriven: WAITING, moved: WAITING, fed: WAITING, returned: WAITING, delivered: { title: 'In flight', tone: 'info' } };

const kindOf = (event) => EVENTS[event.event] ?? { title: 'Noted', tone: '', at: 'in' };

export function Trace({ vhost, query: { id, queue, offset, partition } }) {
  const subject = id || (queue && `offset ${offset} of ${queue}`);
  const trace = useResource(subject ? withQuery('trace', { id, queue, offset, partition, vhost }) : undefined, 0);
  if (!subject) {
    return html`
      <${Page} title="Trace">
        <${Card}>
          <${Empty} icon="trace" title="What happened to a message?">
            Type its id, correlation id or Kafka key in the box above, which the key <kbd>/</kbd> reaches from any page. It is found even after it is gone.
          <//>
        <//>
      <//>`;
  }
  return html`
    <${Page} title="Trace of ${subject}" actions=${html`<${Button} icon="redo" onClick=${refresh}>Look again<//>`}>
      <${Loaded} from=${trace.stale ? {} : trace}>${(report) => html`<${Report} report=${report} />`}<//>
    <//>`;
}

function Report({ report: { messages, problems, since_millis: since } }) {
  const times = messages.flatMap((message) => message.events.map((event) => event.time_millis));
  const start = Math.min(...times);
  const scale = { start, span: Math.max(1, Math.max(...times) - start) };
  return html`
    ${problems.map((problem) => html`<${Notice} tone="warn">This may be incomplete: ${problem}.<//>`)}
    ${messages.map((message) => html`<${Story} message=${message} scale=${scale} />`)}
    ${messages.length === 0 && html`
      <${Card}><${Empty} title="No such message">The value must match in whole. ${since > 0 && `The record goes back to ${moment(since)}.`}<//><//>`}`;
}

function Story({ message: { id, correlation_id: correlation, key, related, virtual_host: vhost, events }, scale }) {
  const [first, last] = [events[0], events.at(-1)];
  const fates = fatesOf(events);
  const grave = fates.find(({ event }) => event.event === 'dead_lettered')?.copy.name;
  const summary = html`
    <div class="row muted">
      ${correlation && html`<span>Correlation id <a href=${link('trace', { id: correlation })}>${correlation}</a> ·</span>`}
      ${key && html`<span>Key ${key} ·</span>`}
      <span>${day(first.time_millis)}, ${duration(last.time_millis - first.time_millis)} in all</span>
      <${Standings} fates=${fates} />
      ${id && grave && html`<a class="button" href=${queueLink(vhost, grave, 'messages', { id })}>Find it in ${grave}</a>`}
    </div>`;
  return html`
    <${Card} title="${related ? 'Related message' : 'Message'} ${id}" actions=${summary}>
      <ol class="timeline">${stepsOf(events).map((event) => html`<${Step} event=${event} vhost=${vhost} scale=${scale} firstDay=${day(first.time_millis)} />`)}</ol>
    <//>`;
}

/** A message that went to several queues may be done in one and dead in another. */
function Standings({ fates }) {
  if (fates.length === 0) return html`<${Badge} tone="bad">In no queue<//>`;
  const standings = fates.map(({ copy, event }) => (copy.partition >= 0 && event.event in STANDINGS ? { title: 'In a stream' } : STANDINGS[event.event] ?? kindOf(event)));
  return [...Map.groupBy(standings, ({ title }) => title)].map(([title, all]) => html`
    <${Badge} tone=${all[0].tone}>${title}${fates.length > 1 && ` in ${all.length} of ${fates.length}`}<//>`);
}

function Step({ event, vhost, scale, firstDay }) {
  const { time_millis: time, took_millis: took, from, at, actor, detail, error } = event;
  const kind = kindOf(event);
  const length = Math.max(took, 0);
  const bar = { left: `${((time - length - scale.start) / scale.span) * 100}%`, width: `${(length / scale.span) * 100}%` };
  const isLost = event.event === 'published' && at.length === 0;
  return html`
    <li class=${isLost ? 'bad' : kind.tone}>
      <time datetime=${new Date(time).toISOString()}>${day(time) !== firstDay && `${day(time)} `}${preciseClock(time)}</time>
      <div class="step">
        <p><strong>${kind.title}</strong><${Copies} lead="from" copies=${from} vhost=${vhost} /><${Copies} lead=${kind.at} copies=${at} vhost=${vhost} /></p>
        ${error && html`<pre>${error}</pre>`}
        <p class="muted">${[actor && `${kind.actor ?? 'by'} ${actor}`, detail].filter(Boolean).join(' · ')}</p>
      </div>
      <span class="took">${took >= 0 && `${event.event === 'delivered' ? 'waited' : 'took'} ${duration(took)}`}</span>
      <span class="span" aria-hidden="true"><i style=${bar} /></span>
    </li>`;
}

function Copies({ lead, copies, vhost }) {
  const named = copies.slice(0, MAX_COPIES_NAMED).map(({ name, partition, offset }) => {
    if (partition >= 0) return html`<a href=${streamLink(vhost, name)}>${name}</a> (partition ${partition}, offset ${offset})`;
    return name ? html`<a href=${queueLink(vhost, name)}>${name}</a>` : 'a consumer of the stream';
  });
  const more = copies.length > named.length && ` and ${copies.length - named.length} more`;
  return html`${named.map((copy, index) => html`${index === 0 ? ` ${lead} ` : ', '}${copy}`)}${more}`;
}
