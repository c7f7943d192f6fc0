// What surrounds every page: the menu, the search for a message, and the choice of virtual host.
import { html, useErrorBoundary, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { Dialogs } from '../ui/dialog.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Page } from '../ui/page.js';
import { Empty, Notice } from '../ui/states.js';
import { Toasts, attempt } from '../ui/toast.js';
import { PAGES, SECTIONS } from './pages.js';
import { refresh, useResource } from './resource.js';
import { go, link, usePlace } from './router.js';
import { Session, hasTag } from './session.js';
import { switchTheme } from './theme.js';

export function Shell({ user, logOut }) {
  const place = usePlace();
  const vhosts = (useResource('vhosts?disable_stats=true', 60_000).data ?? []).map((vhost) => vhost.name);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef();
  const page = PAGES.find((candidate) => candidate.at === place.segments[0]);
  const subject = JSON.stringify(place.segments.slice(0, 3));
  const shown = useRef(subject);

  // As after a real page load, the keyboard and a screen reader go on from the top of the new page.
  useLayoutEffect(() => {
    if (shown.current === subject) return;
    shown.current = subject;
    setMenuOpen(false);
    main.current.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [subject]);

  return html`
    <${Session.Provider} value=${{ user, vhosts, vhost: place.query.vhost }}>
      <div class="shell">
        <button class="skip" onClick=${() => main.current.focus()}>Skip to the page</button>
        <a class="brand" href=${link('')}><img src="console/style/mark.svg" alt="" /><span>Millrace</span></a>
        <header class="bar">
          <${IconButton} class="menu-switch" icon="menu" label="Menu" aria-expanded=${isMenuOpen} onClick=${() => setMenuOpen(!isMenuOpen)} />
          <${TraceSearch} />
          <${VhostChoice} vhosts=${vhosts} chosen=${place.query.vhost} page=${page} />
          <${IconButton} icon="contrast" label="Switch between light and dark" onClick=${switchTheme} />
          <span class="who" title="Logged in">${user.name}</span>
          <${IconButton} icon="leave" label="Log out" onClick=${() => attempt(logOut)} />
        </header>
        <${Menu} user=${user} current=${page} isOpen=${isMenuOpen} />
        <main ref=${main} tabindex="-1"><${View} key=${subject} page=${page} place=${place} /></main>
      </div>
      <${Dialogs} key=${subject} />
      <${Toasts} />
    <//>`;
}

function View({ page, place: { segments, query } }) {
  const [failure] = useErrorBoundary((error) => console.error(error));
  const [, vhost, name, tab] = segments;
  if (failure) {
    return html`<${Page} title="This page failed"><${Notice} tone="bad">${failure.message}<//><//>`;
  }
  if (page?.detail && name) return html`<${page.detail} vhost=${vhost} name=${name} tab=${tab} query=${query} />`;
  if (page) return html`<${page.view} vhost=${query.vhost} query=${query} />`;
  return html`<${Page} title="No such page"><${Empty} title="There is nothing at this address"><a href="#/">Go to the overview</a><//><//>`;
}

function Menu({ user, current, isOpen }) {
  const sections = SECTIONS.map(({ title, pages }) => ({ title, pages: pages.filter((page) => hasTag(user, page.tag)) }));
  return html`
    <nav class="menu" aria-label="Pages" data-open=${isOpen}>
      ${sections.filter(({ pages }) => pages.length > 0).map(({ title, pages }) => html`
        <div role="group" aria-label=${title}>
          ${title && html`<p aria-hidden="true">${title}</p>`}
          ${pages.map((page) => html`
            <a href=${link(page.at)} aria-current=${page === current ? 'page' : undefined}><${Icon} name=${page.icon} />${page.title}</a>`)}
        </div>`)}
    </nav>`;
}

function TraceSearch() {
  const input = useRef();

  useLayoutEffect(() => {
    const onKey = (event) => {
      if (event.key === '/' && !event.ctrlKey && !event.metaKey && !event.target.closest('input, textarea, select, dialog')) {
        event.preventDefault();
        input.current.focus();
      }
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  const search = (event) => {
    event.preventDefault();
    const address = link('trace', { id: input.current.value.trim() });
    if (address === location.hash) refresh();
    go(address);
    event.target.reset();
  };

  return html`
    <form class="search finder" role="search" onSubmit=${search}>
      <${Icon} name="search" />
      <input ref=${input} type="search" required aria-label="Trace a message" aria-keyshortcuts="/" spellcheck=${false}
        placeholder="Trace a message by id, correlation id or key" />
      <kbd aria-hidden="true">/</kbd>
    </form>`;
}

function VhostChoice({ vhosts, chosen, page }) {
  return html`
    <select aria-label="Virtual host" value=${chosen ?? ''} onChange=${(event) => go(link(page?.at ?? '', { vhost: event.target.value }))}>
      <option value="">All virtual hosts</option>
      ${[...new Set(chosen ? [...vhosts, chosen] : vhosts)].map((name) => html`<option value=${name}>${name}</option>`)}
    </select>`;
}
