// What a queue's figures say about its health.
import { count, duration, plural, rate } from './format.js';

/** A message that is younger is not worth a look, whatever holds it. */
const PATIENCE_MILLIS = 10_000;

/** Gives `{ tone, title, why }`, or nothing if all is well. */
export function diagnose({ paused, ready, unacknowledged, consumers, oldest_millis: oldest, rates }) {
  const backlog = `${plural(ready, 'message')} waiting${oldest ? `, the oldest for ${duration(oldest)}` : ''}`;
  if (paused) {
    return { tone: ready > 0 ? 'bad' : 'warn', title: 'Paused', why: `${backlog}. Nothing is delivered until it is resumed.` };
  }
  if (ready === 0 || !(oldest >= PATIENCE_MILLIS)) return undefined;
  if (consumers === 0 && !rates.delivered) {
    return { tone: 'bad', title: 'No consumers', why: `${backlog}, and nobody consumes from it.` };
  }
  if (!rates.completed && rates.returned > 0) {
    return { tone: 'bad', title: 'Failing', why: `${backlog}. Consumers return ${rate(rates.returned)} and complete none.` };
  }
  if (!rates.completed && unacknowledged > 0) {
    return { tone: 'bad', title: 'Stalled', why: `${backlog}. Consumers hold ${count(unacknowledged)} and have lately acknowledged none.` };
  }
  const flow = `${backlog}. They arrive at ${rate(rates.arrived)} and are completed at ${rate(rates.completed)}.`;
  return { tone: 'warn', title: rates.arrived > rates.completed ? 'Falling behind' : 'Backlog', why: flow };
}

const DEATHS = {
  rejected: 'Rejected',
  expired: 'Expired',
  maxlen: 'Queue was full',
  delivery_limit: 'Failed too often',
  no_route: 'No route',
  full: 'Refused as full',
  cycle: 'Cycle',
};

export const deathTitle = (reason) => DEATHS[reason] ?? reason;
