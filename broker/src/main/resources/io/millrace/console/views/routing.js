// Where messages go in one virtual host: bindings, alternate exchanges, dead-lettering, and queues that a stream feeds.
import { html } from '../lib/preact.js';
import { path, withQuery } from '../core/api.js';
import { compact, plural } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { go, link, queueLink, streamLink } from '../core/router.js';
import { useSession } from '../core/session.js';
import { Card, Page } from '../ui/page.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { RoutingPicture } from './routing-picture.js';

const MAX_DRAWN = 150;
const FIRST_PAGE = { page: 1, page_size: 500 };
const QUEUE_FIELDS = 'name,type,messages,consumers,arguments,effective_policy_definition';

// Exchanges and queues may share a name, so a node is a letter and a name.
const exchangeNode = (name) => `e${name}`;
const queueNode = (name) => `q${name}`;

export function Routing({ vhost: chosen, query: { exchange = '' } }) {
  const { vhosts } = useSession();
  const vhost = chosen ?? (vhosts.length === 0 || vhosts.includes('/') ? '/' : vhosts[0]);
  const exchanges = useResource(withQuery(path`exchanges/${vhost}`, FIRST_PAGE), 30_000);
  const queues = useResource(withQuery(path`queues/${vhost}`, { ...FIRST_PAGE, sort: 'messages', sort_reverse: true, columns: QUEUE_FIELDS }), 10_000);
  // In this order, the default exchange's binding of every queue comes last.
  const route = exchange ? path`exchanges/${vhost}/${exchange}/bindings/source` : path`bindings/${vhost}`;
  const bindings = useResource(withQuery(route, { ...FIRST_PAGE, sort: 'source', sort_reverse: true }), 30_000);

  const parts = [exchanges, queues, bindings];
  const all = { data: parts.every((part) => part.data) && parts.map((part) => part.data.items), error: parts.find((part) => part.error)?.error };
  const choice = html`
    <select aria-label="Exchange" value=${exchange} onChange=${(event) => go(link('routing', { exchange: event.target.value }))}>
      <option value="">All exchanges</option>
      ${exchanges.data?.items.filter(({ name }) => name).map(({ name }) => html`<option value=${name}>${name}</option>`)}
    </select>`;
  return html`
    <${Page} title="Routing" about="In the virtual host ${vhost}. Any queue can also be sent to by its name." actions=${choice}>
      <${Loaded} from=${all}>${(lists) => html`<${Ways} vhost=${vhost} focus=${exchange} lists=${lists} />`}<//>
    <//>`;
}

function Ways({ vhost, focus, lists: [exchanges, queues, bindings] }) {
  const bound = bindingEdges(bindings);
  const shown = new Set([exchangeNode(focus), ...bound.map((edge) => edge.to)]);
  const others = [...exchanges.flatMap(exchangeEdges), ...queues.flatMap(queueEdges)].filter((edge) => !focus || shown.has(edge.from));
  const all = [...bound, ...others];
  if (all.length === 0) {
    return html`<${Card}><${Empty} icon="routing" title="No bindings">Bind a queue to an exchange, and the way shows here.<//><//>`;
  }

  const known = new Map([...exchanges.map((one) => [exchangeNode(one.name), one]), ...queues.map((one) => [queueNode(one.name), one])]);
  const describe = (node) => {
    const [name, { type = '', messages, consumers } = {}] = [node.slice(1), known.get(node)];
    if (node === exchangeNode(name)) return { name, icon: 'exchange', note: `${type} exchange`, href: link('routing', { exchange: name }) };
    if (type === 'stream') return { name, icon: 'stream', note: 'stream', href: streamLink(vhost, name) };
    return { name, icon: 'queue', note: type ? `${compact(messages)} held, ${plural(consumers, 'consumer')}` : 'queue', href: queueLink(vhost, name) };
  };
  const edges = all.slice(0, MAX_DRAWN);
  const end = (node) => html`<a href=${describe(node).href}>${describe(node).name}</a>`;
  const columns = [
    { title: 'From', cell: (edge) => end(edge.from) },
    { title: 'What', cell: (edge) => html`<code>${edge.label || 'everything'}</code>` },
    { title: 'To', cell: (edge) => end(edge.to) },
  ];
  return html`
    ${all.length > edges.length && html`<${Notice}>Only the first ${MAX_DRAWN} ways are shown. ${!focus && 'Choose an exchange for others. '}A queue's setup lists all that lead to it.<//>`}
    <${Card}><${RoutingPicture} edges=${edges} describe=${describe} /><//>
    <${Card} title="As a table"><${Table} label="Ways" columns=${columns} rows=${edges} /><//>`;
}

/** One for each pair of ends, with all its keys. */
function bindingEdges(bindings) {
  const pairs = Map.groupBy(bindings.filter(({ source }) => source), (one) => path`${one.source}/${one.destination_type}/${one.destination}`);
  return [...pairs].sort(([a], [b]) => a.localeCompare(b)).map(([, all]) => ({
    from: exchangeNode(all[0].source),
    to: (all[0].destination_type === 'exchange' ? exchangeNode : queueNode)(all[0].destination),
    label: all.map(condition).filter(Boolean).join(', '),
  }));
}

function condition({ routing_key: key, arguments: { 'x-selector': selector, ...headers } }) {
  return [key, selector && `where ${selector}`, ...Object.entries(headers).map(([name, value]) => `${name}=${value}`)].filter(Boolean).join(' ');
}

function exchangeEdges({ name, arguments: { 'alternate-exchange': alternate } }) {
  return alternate ? [{ from: exchangeNode(name), to: exchangeNode(alternate), label: 'unroutable', isFallback: true }] : [];
}

function queueEdges({ name, arguments: declared, effective_policy_definition: policy }) {
  const setting = (key) => declared[`x-${key}`] ?? policy?.[key];
  const [exchange, key, stream] = ['dead-letter-exchange', 'dead-letter-routing-key', 'source-stream'].map(setting);
  const grave = exchange ? exchangeNode(exchange) : exchange === '' && key && queueNode(key);
  return [
    stream && { from: queueNode(stream), to: queueNode(name), label: '' },
    grave && { from: queueNode(name), to: grave, label: 'dead letters', isFallback: true },
  ].filter(Boolean);
}
