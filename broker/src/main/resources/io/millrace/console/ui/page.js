// The parts that pages are laid out with. A tone is `good`, `warn`, `bad`, `info` or none.
import { html, useLayoutEffect } from '../lib/preact.js';
import { text } from '../core/format.js';

/** `parent` is the list above this page, as `{ title, href }`. */
export function Page({ title, parent, badges, about, actions, children }) {
  useLayoutEffect(() => {
    document.title = `${title} · Millrace`;
  }, [title]);
  return html`
    <div class="page-head">
      <div>
        ${parent && html`<a class="parent" href=${parent.href}>${parent.title}</a>`}
        <div class="row"><h1>${title}</h1>${badges}</div>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      ${actions && html`<div class="row">${actions}</div>`}
    </div>
    ${children}`;
}

export function Card({ title, actions, children }) {
  return html`
    <section class="card" aria-label=${title}>
      ${(title || actions) && html`<div class="card-head">${title && html`<h2>${title}</h2>`}${actions}</div>`}
      ${children}
    </section>`;
}

export function Stats({ children }) {
  return html`<dl class="stats">${children}</dl>`;
}

export function Stat({ label, value, note, tone = '' }) {
  return html`<div><dt>${label}</dt><dd class="figure ${tone}">${value}</dd>${note && html`<dd class="muted">${note}</dd>`}</div>`;
}

export function Badge({ tone = '', children }) {
  return html`<span class="badge ${tone}">${children}</span>`;
}

/** Pairs of a name and a value. Those without a value are left out. */
export function Facts({ of }) {
  const given = of.filter(([, value]) => value !== undefined && value !== null && value !== '');
  return html`<dl class="facts">${given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

/** A table of arguments or headers, within a line. */
export function Chips({ of }) {
  return html`<span class="chips">${Object.entries(of ?? {}).map(([name, value]) => html`<code>${name}: <b>${text(value)}</b></code>`)}</span>`;
}

/** Each tab is `{ title, href, isCurrent }`. */
export function Tabs({ label, tabs }) {
  return html`
    <nav class="tabs" aria-label=${label}>
      ${tabs.map(({ title, href, isCurrent }) => html`<a href=${href} aria-current=${isCurrent ? 'page' : undefined}>${title}</a>`)}
    </nav>`;
}

/** A share from 0 to 1, beside the figure that says the same. */
export function Bar({ share, tone = 'info' }) {
  return html`<span class="share ${tone}" aria-hidden="true"><span style=${{ width: `${Math.min(share, 1) * 100}%` }} /></span>`;
}
