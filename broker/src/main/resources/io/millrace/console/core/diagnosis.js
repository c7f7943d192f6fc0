// What a queue's figures say about its health.
import { count, duration, plural, rate } from './format.js';

/** A message that is younger is not worth a look, whatever holds it. */
const PATIENCE_MILLIS = 10_000;

/** Takes a queue's figures, and `holdsDeadLetters` if that is known. Gives `{ tone, title, why }`, or nothing if all is well. */
export function diagnose({ paused, ready, unacknowledged, consumers, oldest_millis: oldest, rates, holdsDeadLetters }) {
  const backlog = `${plural(ready, 'message')} waiting${oldest ? `, the oldest for ${duration(oldest)}` : ''}`;
  if (paused) {
    return { tone: ready > 0 ? 'bad' : 'warn', title: 'Paused', why: `${backlog}. Nothing is delivered until it is resumed.` };
  }
  if (holdsDeadLetters && isUnattended({ ready, consumers })) {
    return { tone: 'warn', title: 'Dead letters', why: `${backlog}. They died in another queue, and can be redriven.` };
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
  const flow = `${backlog}. ${rate(rates.arrived)} arrive and ${rate(rates.completed)} are completed.`;
  return { tone: 'warn', title: rates.arrived > rates.completed ? 'Falling behind' : 'Backlog', why: flow };
}

/** Only then is it worth asking whether it holds dead letters. */
export const isUnattended = ({ ready, consumers }) => ready > 0 && consumers === 0;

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
