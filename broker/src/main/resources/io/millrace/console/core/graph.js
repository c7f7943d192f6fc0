// Lays a directed graph out from left to right.

/** The source of a wide fan stays near its top, and so in view. */
const MAX_ROWS_DOWN = 3;

/**
 * Takes edges, `{ from, to }`, and gives a map from each node to `{ column, row }`. A node stands to the right of all
 * that lead to it, but for the edges that close a cycle, and level with the middle of those that it leads to first.
 */
export function layOut(edges) {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const targetsOf = (node) => (outgoing.get(node) ?? []).map((edge) => edge.to);
  const reached = new Set(edges.map((edge) => edge.to));
  const places = new Map();
  const finished = [];
  let freeRow = 0;

  function visit(node) {
    const place = { column: 0 };
    places.set(node, place);
    const rows = targetsOf(node).flatMap((target) => (places.has(target) ? [] : [visit(target)]));
    place.row = rows.length > 0 ? Math.min((rows[0] + rows.at(-1)) / 2, rows[0] + MAX_ROWS_DOWN) : freeRow++;
    finished.push(node);
    return place.row;
  }

  const sources = [...outgoing.keys()];
  for (const node of [...sources.filter((source) => !reached.has(source)), ...sources]) {
    if (!places.has(node)) visit(node);
  }

  // Backwards, the order of finishing is a topological one.
  const settled = new Set();
  for (const node of finished.reverse()) {
    settled.add(node);
    for (const target of targetsOf(node).filter((other) => !settled.has(other))) {
      places.get(target).column = Math.max(places.get(target).column, places.get(node).column + 1);
    }
  }
  return places;
}
