// What stands in place of data: waiting, nothing, and failure.
import { html } from '../lib/preact.js';
import { refresh } from '../core/resource.js';
import { Button, Icon } from './icon.js';

const ICONS = { good: 'check', info: 'info', warn: 'alert', bad: 'alert' };

export function Notice({ tone = 'info', action, children }) {
  return html`
    <div class="notice ${tone}" role=${tone === 'bad' ? 'alert' : undefined}>
      <${Icon} name=${ICONS[tone]} /><div>${children}</div>${action}
    </div>`;
}

export function Empty({ icon = 'search', tone = '', title, children }) {
  return html`<div class="empty ${tone}"><${Icon} name=${icon} /><strong>${title}</strong><p>${children}</p></div>`;
}

/** Its child is a function of the resource's data. */
export function Loaded({ from: { data, error }, children }) {
  const retry = html`<${Button} onClick=${refresh}>Try again<//>`;
  return html`
    ${error && html`<${Notice} tone="bad" action=${retry}>${error.message}.${data && ' What follows is out of date.'}<//>`}
    ${data ? children(data) : !error && html`<div class="loading" role="status" aria-label="Loading"><i /><i /><i /></div>`}`;
}
