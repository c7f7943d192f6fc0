// A card with a long list: a filter, a table, and its pages. The address holds the filter, the order and the page.
import { html, useEffect } from '../lib/preact.js';
import { withQuery } from '../core/api.js';
import { count } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { amend } from '../core/router.js';
import { Filter } from './fields.js';
import { Card } from './page.js';
import { Empty, Loaded } from './states.js';
import { PAGE_SIZE, Pager, Table, pageIn } from './table.js';

/** `resource` holds one page, as `{ items, total }`. */
export function List({ label, query, resource, empty, ...table }) {
  const filter = html`
    <${Filter} label="Filter ${label.toLowerCase()}" value=${query.q} onChange=${(q) => amend({ q, page: '' })} />
    <span class="muted" aria-live="polite">${query.q && resource.data && `${count(resource.data.total)} found`}</span>`;
  const nothing = query.q ? html`<${Empty} title="Nothing matches">No entry contains “${query.q}”.<//>` : empty;
  return html`
    <${Card} actions=${filter}>
      <${Loaded} from=${resource}>${({ items, total }) => html`
        <${Table} label=${label} rows=${items} empty=${total === 0 && nothing} ...${table} />
        <${Pager} page=${pageIn(query)} total=${total} />`}
      <//>
    <//>`;
}

/** The order that the address asks for, and how a heading changes it. Figures start with the largest. */
function ordering(query, sort) {
  const order = { sort: query.sort ?? sort, isFalling: query.order === 'falling' };
  const onSort = (column) => {
    const isFalling = column.sort === order.sort ? !order.isFalling : column.isNumber;
    amend({ sort: column.sort, order: isFalling ? 'falling' : '', page: '' });
  };
  return { order, onSort };
}

/** For a route of the management API, which filters, sorts and pages. */
export function ServerList({ route, query, sort = 'name', ...list }) {
  const { order, onSort } = ordering(query, sort);
  const resource = useResource(withQuery(route, {
    page: pageIn(query),
    page_size: PAGE_SIZE,
    name: query.q,
    sort: order.sort,
    sort_reverse: order.isFalling,
  }));
  // The server refuses a page past the end, which is where a list that shrinks leaves its reader.
  useEffect(() => {
    if (resource.error?.status === 400 && pageIn(query) > 1) amend({ page: '' });
  }, [resource.error]);
  const data = resource.data && { items: resource.data.items, total: resource.data.filtered_count };
  return html`<${List} query=${query} resource=${{ ...resource, data }} order=${order} onSort=${onSort} ...${list} />`;
}

/** For a route that gives everything. `textOf` is what the filter searches; a column's `sort` names a field with a number. */
export function WholeList({ resource, query, itemsOf = (data) => data, textOf = (row) => row.name, ...list }) {
  const { order, onSort } = ordering(query);
  const wanted = (query.q ?? '').toLowerCase();
  const found = resource.data && itemsOf(resource.data).filter((row) => textOf(row).toLowerCase().includes(wanted));
  if (order.sort) found?.sort((a, b) => (a[order.sort] - b[order.sort]) * (order.isFalling ? -1 : 1));
  const start = (pageIn(query) - 1) * PAGE_SIZE;
  const data = found && { items: found.slice(start, start + PAGE_SIZE), total: found.length };
  return html`<${List} query=${query} resource=${{ ...resource, data }} order=${order} onSort=${onSort} ...${list} />`;
}
