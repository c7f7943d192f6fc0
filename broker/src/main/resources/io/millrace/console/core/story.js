// What the events of one message add up to.

const keyOf = ({ name, partition, offset }) => JSON.stringify([name, partition, offset]);
const areSame = (copies, others) => copies.map(keyOf).join() === others.map(keyOf).join();

const FAILURES = ['returned', 'rejected'];

/** Each copy of the message that has not moved on, as `{ copy, event }` with the last thing that happened to it. */
export function fatesOf(events) {
  const fates = new Map();
  for (const event of events.filter((one) => one.event !== 'annotated' && one.at.length > 0)) {
    event.from.filter((copy) => copy.partition < 0).forEach((copy) => fates.delete(keyOf(copy)));
    event.at.forEach((copy) => fates.set(keyOf(copy), { copy, event }));
  }
  return [...fates.values()];
}

/** The events, with each that only gives the reason for the next folded into that one. A worker's text becomes `error`. */
export function stepsOf(events) {
  const steps = [];
  for (const event of events) {
    const last = steps.at(-1);
    if (last?.event === 'annotated' && FAILURES.includes(event.event) && areSame(last.at, event.at)) {
      steps.push({ ...event, error: steps.pop().error });
    } else if (last?.event === 'dropped' && event.event === 'dead_lettered' && areSame(last.at, event.from)) {
      steps.push({ ...event, detail: [steps.pop().detail, event.detail].filter(Boolean).join(' · ') });
    } else {
      steps.push(event.event === 'annotated' ? { ...event, error: event.detail, detail: '' } : event);
    }
  }
  return steps;
}
