// Keeps what a page shows up to date.
import { useEffect, useState } from '../lib/preact.js';
import { get } from './api.js';

const changes = new EventTarget();

/** Reads everything on the page again, as after a change. */
export function refresh() {
  changes.dispatchEvent(new Event('change'));
}

/**
 * Reads a route, and again `everyMillis` after each answer while the tab is in view; with 0, only on `refresh`.
 * Gives `{ data, error, stale }`. The last data outlive an error and a change of the query, so that nothing flickers.
 */
export function useResource(route, everyMillis = 5000) {
  const [state, setState] = useState({});

  useEffect(() => {
    if (!route) return undefined;
    let timer;
    let reading;
    const stop = () => {
      clearTimeout(timer);
      reading?.abort();
    };
    const read = async () => {
      stop();
      const { signal } = (reading = new AbortController());
      const outcome = await get(route, signal).then((data) => ({ data }), (error) => ({ error }));
      if (signal.aborted) return;
      setState((last) => ({ route, data: last.route === route && isPassing(outcome.error) ? last.data : undefined, ...outcome }));
      // To ask again for what the user may not see would only be refused again.
      if (everyMillis && outcome.error?.status !== 401) timer = setTimeout(poll, everyMillis);
    };
    const poll = () => everyMillis && !document.hidden && read();
    read();
    changes.addEventListener('change', read);
    document.addEventListener('visibilitychange', poll);
    return () => {
      stop();
      changes.removeEventListener('change', read);
      document.removeEventListener('visibilitychange', poll);
    };
  }, [route, everyMillis]);

  if (state.route === route) return state;
  return state.route?.split('?')[0] === route?.split('?')[0] ? { data: state.data, stale: true } : {};
}

function isPassing(error) {
  return error?.status === 0 || error?.status >= 500;
}
