// One message, beside the list.
import { html, useLayoutEffect, useRef } from '../lib/preact.js';
import { path } from '../core/api.js';
import { deathTitle } from '../core/diagnosis.js';
import { moment, text, words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { amend, link, queueLink } from '../core/router.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Badge, Facts } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { Body } from './body.js';
import { RepairButton } from './repairs.js';

const STATE_TONES = { in_flight: 'info', delayed: 'warn' };

export function State({ message: { state } }) {
  return html`<${Badge} tone=${STATE_TONES[state]}>${words(state)}<//>`;
}

export function Message({ route, vhost, queue, reference, isStream }) {
  const resource = useResource(route + path`/messages/${reference}`, 0);
  const panel = useRef();
  useLayoutEffect(() => panel.current.focus(), []);

  const close = () => {
    document.getElementById(`message-${reference}`)?.focus();
    amend({ ref: '' });
  };
  const [lane, offset] = reference.split(':');
  const id = resource.data?.id;
  const trace = link('trace', id ? { id } : { vhost, queue, offset, partition: isStream ? lane : '' });

  return html`
    <section class="card message" aria-label="Message" tabindex="-1" ref=${panel} onKeyDown=${(event) => event.key === 'Escape' && close()}>
      <div class="card-head"><h2>${id || reference}</h2><${IconButton} icon="close" label="Close the message" onClick=${close} /></div>
      ${resource.error?.status === 404
        ? html`<${Empty} title="It has left"><a href=${trace}>Its trace</a> tells where it went.<//>`
        : html`
          <${Loaded} from=${resource}>${(message) => html`
            <div class="card-body stack">
              <div class="row">
                <a class="button" href=${trace}><${Icon} name="trace" />Trace</a>
                ${!isStream && repairsOf(message).map((action) => html`
                  <${RepairButton} key=${action} action=${action} vhost=${vhost} queue=${queue} selection=${{ refs: [reference] }}
                    subject=${id || 'this message'} onDone=${() => amend({ ref: '' })} />`)}
              </div>
              <${Contents} message=${message} vhost=${vhost} isStream=${isStream} />
            </div>`}
          <//>`}
    </section>`;
}

function repairsOf({ state, reason }) {
  return state === 'in_flight' ? [] : [reason && 'redrive', state === 'delayed' && 'retry', 'move', 'delete'].filter(Boolean);
}

function Contents({ message, vhost, isStream }) {
  const { reason, source, error, headers, correlation_id: correlation } = message;
  const header = ([name, value]) => [
    name,
    typeof value === 'object'
      ? html`<code>${text(value)}</code>`
      : html`<button type="button" class="value" title="Find all with this header" onClick=${() => amend({ header: `${name}=${value}`, cursor: '', ref: '' })}><code>${text(value)}</code></button>`,
  ];
  return html`
    ${(reason || error) && html`
      <${Notice} tone="warn">
        ${reason && html`<p><strong>${deathTitle(reason)}</strong>${source && html` in <a href=${queueLink(vhost, source)}>${source}</a>`}</p>`}
        ${error && html`<pre>${error}</pre>`}
      <//>`}
    <${Body} message=${message} />
    <h3>Properties</h3>
    <${Facts} of=${[
      isStream ? ['Partition and offset', message.ref] : ['State', html`<${State} message=${message} />`],
      ['Arrived', moment(message.time_millis)],
      ['Due', message.due_millis ? moment(message.due_millis) : null],
      ['Times returned', message.returns || null],
      ['Correlation id', correlation && html`<a href=${link('trace', { id: correlation })}>${correlation}</a>`],
      ['Reply to', message.reply_to],
      ['Exchange', message.exchange],
      ['Routing key', message.routing_key],
      ['Priority', message.priority || null],
      ['Content type', message.content_type],
    ]} />
    ${Object.keys(headers).length > 0 && html`<h3>Headers</h3><${Facts} of=${Object.entries(headers).map(header)} />`}`;
}
