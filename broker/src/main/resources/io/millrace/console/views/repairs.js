// Deleting, moving, retrying and redriving messages: the question before, and the progress after.
import { html, useEffect, useRef } from '../lib/preact.js';
import { path, post, remove } from '../core/api.js';
import { count, plural } from '../core/format.js';
import { refresh, useResource } from '../core/resource.js';
import { go, queueLink } from '../core/router.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button } from '../ui/icon.js';
import { Notice } from '../ui/states.js';
import { attempt, toast } from '../ui/toast.js';

const ACTIONS = {
  redrive: { verb: 'Redrive', doing: 'Redriving', did: 'Redrove', icon: 'redo', effect: 'A dead letter goes back to the end of the queue that it died in.' },
  retry: { verb: 'Retry now', doing: 'Retrying', did: 'Released', icon: 'play', effect: 'A delayed message becomes ready at once.' },
  move: { verb: 'Move', doing: 'Moving', did: 'Moved', icon: 'move', effect: 'A message leaves this queue and joins the other in one step.' },
  delete: { verb: 'Delete', doing: 'Deleting', did: 'Deleted', icon: 'trash', effect: 'This cannot be undone.' },
};

/** `selection` is `{ refs }` or `{ filter }`, and `subject` says in words which messages those are. */
export function RepairButton({ action, suffix = '', vhost, queue, selection, subject, onDone, ...rest }) {
  const { verb, icon, effect } = ACTIONS[action];
  const confirm = () => ask({
    title: `${verb.split(' ')[0]} ${subject}?`,
    verb,
    isDangerous: action === 'delete',
    body: html`
      <p>${effect} ${selection.filter && 'Messages in flight are left alone.'}</p>
      ${action === 'move' && html`<${Field} label="To the queue" name="to" required />`}
      ${selection.filter && action !== 'delete' && html`<${Field} label="Messages a second" name="rate" type="number" min="1" placeholder="No limit" />`}`,
    run: async ({ to, rate }) => {
      const repair = await post(path`queues/${vhost}/${queue}/repairs`, { action, to, rate: Number(rate ?? 0), ...selection });
      if (repair.state === 'failed') throw new Error(repair.reason);
      onDone?.();
      if (repair.state === 'running') go(queueLink(vhost, queue, 'messages'));
      else report(repair);
    },
  });
  return html`<${Button} icon=${icon} kind=${action === 'delete' ? 'danger' : ''} onClick=${confirm} ...${rest}>${verb}${suffix}<//>`;
}

function report({ action, state, reason, done, in_flight: inFlight, gone, unfit }) {
  const left = [[inFlight, 'in flight'], [gone, 'already gone'], [unfit, 'not suited']].filter(([number]) => number > 0);
  const sentences = [
    state === 'cancelled' && 'Cancelled.',
    state === 'failed' && `Failed: ${reason}.`,
    `${ACTIONS[action].did} ${plural(done, 'message')}.`,
    left.length > 0 && `Left alone: ${left.map(([number, why]) => `${count(number)} ${why}`).join(', ')}.`,
  ];
  toast(sentences.filter(Boolean).join(' '), state === 'failed' ? 'bad' : left.length > 0 ? 'warn' : 'good');
}

/** Whoever started them. It reports the end of each that it has seen running. */
export function RunningRepairs({ route }) {
  const repairs = useResource(`${route}/repairs`, 1000).data?.repairs;
  const watched = useRef(new Set()).current;

  useEffect(() => {
    for (const repair of repairs ?? []) {
      if (repair.state === 'running') {
        watched.add(repair.id);
      } else if (watched.delete(repair.id)) {
        report(repair);
        refresh();
      }
    }
  }, [repairs]);

  return repairs?.filter(({ state }) => state === 'running').map(({ id, action, done, examined, total }) => html`
    <${Notice} key=${id} action=${html`<${Button} onClick=${() => attempt(() => remove(route + path`/repairs/${id}`))}>Cancel<//>`}>
      <strong>${ACTIONS[action].doing}:</strong> ${count(done)} done, ${count(examined)} of ${count(total)} examined
      <progress aria-label=${ACTIONS[action].doing} value=${examined} max=${total} />
    <//>`);
}
