// Tables. A column is `{ title, cell, sort?, isNumber?, isHidden? }`, where `cell` is a function of a row.
import { html } from '../lib/preact.js';
import { count } from '../core/format.js';
import { amend } from '../core/router.js';
import { useSession } from '../core/session.js';
import { Icon, IconButton } from './icon.js';

export const PAGE_SIZE = 50;

/** `order` is `{ sort, isFalling }`. A key keeps the focus on its row when the rows change places. */
export function Table({ label, columns, rows, rowKey, order, onSort, empty }) {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column && !column.isHidden);
  return html`
    <div class="scroll" role="group" aria-label=${label} tabindex="0">
      <table aria-label=${label}>
        <thead><tr>${shown.map((column) => html`<${Heading} column=${column} order=${order} onSort=${onSort} />`)}</tr></thead>
        <tbody>
          ${rows.map((row, index) => html`
            <tr key=${rowKey?.(row) ?? index}>${shown.map((column) => html`<td class=${classOf(column)}>${column.cell(row)}</td>`)}</tr>`)}
        </tbody>
      </table>
    </div>`;
}

function classOf(column) {
  return column.isNumber ? 'number' : column.class;
}

function Heading({ column, order, onSort }) {
  if (!column.sort || !onSort) return html`<th scope="col" class=${classOf(column)}><span>${column.title}</span></th>`;
  const isSorted = order.sort === column.sort;
  return html`
    <th scope="col" class=${classOf(column)} aria-sort=${isSorted ? (order.isFalling ? 'descending' : 'ascending') : undefined}>
      <button type="button" onClick=${() => onSort(column)}>${column.title}${isSorted && html`<${Icon} name=${order.isFalling ? 'down' : 'up'} />`}</button>
    </th>`;
}

export function pageIn(query) {
  return Math.max(1, Number.parseInt(query.page, 10) || 1);
}

export function Pager({ page, total }) {
  if (total <= PAGE_SIZE && page === 1) return null;
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const turn = (to) => to >= 1 && to !== page && amend({ page: to });
  return html`
    <nav class="pager" aria-label="Pages of the list">
      <span>${count(Math.min(total, (page - 1) * PAGE_SIZE + 1))} to ${count(Math.min(total, page * PAGE_SIZE))} of ${count(total)}</span>
      <${IconButton} icon="left" label="Previous page" aria-disabled=${page === 1} onClick=${() => turn(Math.min(page - 1, last))} />
      <${IconButton} icon="right" label="Next page" aria-disabled=${page >= last} onClick=${() => turn(Math.min(page + 1, last))} />
    </nav>`;
}

/** It shows only where the rows may come from several. */
export function useVhostColumn(vhostOf = (row) => row.vhost) {
  const { vhosts, vhost } = useSession();
  return { title: 'Virtual host', cell: vhostOf, isHidden: Boolean(vhost) || vhosts.length < 2 };
}

/** A column of counts, in which a zero steps back. */
export function countColumn(title, valueOf, sort, format = count) {
  const cell = (row) => (valueOf(row) ? format(valueOf(row)) : html`<span class="faint">${format(valueOf(row))}</span>`);
  return { title, sort, isNumber: true, cell };
}

export function actionColumn(cell) {
  return { title: html`<span class="unseen">Actions</span>`, class: 'actions', cell };
}
