// The address holds all that a page shows, as in #/queues/%2F/orders/messages?state=delayed, so any view can be shared.
import { useEffect, useState } from '../lib/preact.js';
import { path, withQuery } from './api.js';

export function currentPlace() {
  const [, where, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { where, segments: where.split('/').map(decode), query: Object.fromEntries(new URLSearchParams(query)) };
}

function decode(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function usePlace() {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const follow = () => setPlace(currentPlace());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}

/** A link within the console. It keeps the chosen virtual host. */
export function link(where, query = {}) {
  return withQuery(`#/${where}`, { vhost: currentPlace().query.vhost, ...query });
}

export const queueLink = (vhost, name, tab = '', query = {}) => link(path`queues/${vhost}/${name}/${tab}`.replace(/\/$/, ''), query);
export const streamLink = (vhost, name) => link(path`streams/${vhost}/${name}`);

export function go(address) {
  location.hash = address;
}

/** Changes the query of this page, and adds nothing to the history. */
export function amend(changes) {
  const { where, query } = currentPlace();
  location.replace(withQuery(`#/${where}`, { ...query, ...changes }));
}
