// What is stuck, and why: the queues whose messages have waited longest, dead letters, and nodes and links in trouble.
import { html } from '../lib/preact.js';
import { path, withQuery, within } from '../core/api.js';
import { deathTitle, diagnose } from '../core/diagnosis.js';
import { count, plural, words } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { link, queueLink } from '../core/router.js';
import { hasTag, useSession } from '../core/session.js';
import { Icon } from '../ui/icon.js';
import { Badge, Card } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';

const EXAMINED = 100;
const SHOWN = 6;

export function Attention({ vhost }) {
  const isMonitor = hasTag(useSession().user, 'monitoring');
  const oldest = useResource(withQuery('figures/queues', { vhost, sort: 'oldest_millis', limit: EXAMINED }));
  const deadLetters = useResource(within('dead-letters', vhost), 30_000);
  const members = useResource(isMonitor ? 'cluster' : undefined).data?.members ?? [];
  const nodes = useResource(isMonitor ? 'nodes' : undefined).data ?? [];
  const links = useResource(isMonitor ? within('shovels', vhost) : undefined).data ?? [];
  const isKnown = oldest.data && (deadLetters.data || deadLetters.error);

  return html`
    <${Loaded} from=${{ data: isKnown && oldest.data, error: oldest.error }}>${({ items }) => {
      const dead = deadLetterProblems(deadLetters.data?.causes ?? []);
      const stuck = queueProblems(items).filter((problem) => !dead.some((other) => other.key === problem.key));
      return html`<${Problems} problems=${[...nodeProblems(members, nodes), ...linkProblems(links), ...worstFirst(stuck, dead)]} />`;
    }}<//>`;
}

function worstFirst(stuck, dead) {
  return [...stuck.filter(({ tone }) => tone === 'bad'), ...dead, ...stuck.filter(({ tone }) => tone !== 'bad')];
}

function Problems({ problems }) {
  if (problems.length === 0) {
    return html`<${Notice} tone="good"><strong>Nothing is stuck.</strong> No queue has an old backlog.<//>`;
  }
  const more = problems.length > SHOWN && html`<a href=${link('queues', { sort: 'oldest_millis' })}>All queues, by longest wait</a>`;
  return html`
    <${Card} title="Needs attention" actions=${more}>
      <ul class="problems">
        ${problems.slice(0, SHOWN).map(({ key, tone, title, subject, why, href }) => html`
          <li key=${key}>
            <a href=${href}><span><${Badge} tone=${tone}>${title}<//></span><strong>${subject}</strong><span class="muted">${why}</span><${Icon} name="right" /></a>
          </li>`)}
      </ul>
    <//>`;
}

function queueProblems(queues) {
  return queues.filter(diagnose).map((queue) => {
    const { why, ...problem } = diagnose(queue);
    return {
      ...problem,
      key: path`${queue.vhost}/${queue.name}`,
      subject: queue.name,
      href: queueLink(queue.vhost, queue.name),
      why: html`${why}${problem.tone === 'warn' && html`<${Shortage} queue=${queue} />`}`,
    };
  });
}

function Shortage({ queue }) {
  const advice = useResource(path`queues/${queue.vhost}/${queue.name}/advice`, 15_000).data;
  return advice?.verdict === 'too_few' && html` <b>It needs ${plural(advice.consumers_needed, 'consumer')}, not ${advice.consumers}.</b>`;
}

/** One for each queue, with its most frequent cause. */
function deadLetterProblems(causes) {
  return [...Map.groupBy(causes, (cause) => path`${cause.vhost}/${cause.queue}`)].map(([key, all]) => {
    const [top] = all;
    const total = all.reduce((sum, cause) => sum + cause.count, 0);
    const share = all.length > 1 ? `, ${count(top.count)} of them` : ':';
    const cause = `${deathTitle(top.reason).toLowerCase()}${top.source && ` in ${top.source}`}${top.error && ` with “${top.example_error}”`}`;
    return { key, tone: 'warn', title: 'Dead letters', subject: top.queue, href: link('dead-letters'), why: `${plural(total, 'message')}${share} ${cause}.` };
  });
}

function linkProblems(links) {
  return links.filter(({ state }) => state === 'terminated').map(({ vhost, name, reason }) => (
    { key: path`link/${vhost}/${name}`, tone: 'bad', title: 'Link is down', subject: name, href: link('links'), why: `It forwards nothing: ${reason}.` }));
}

function nodeProblems(members, nodes) {
  const href = link('nodes');
  const away = members.filter((member) => member.votes && !member.ready).map((member) => (
    { key: member.id, tone: 'bad', title: words(member.role), subject: `Node ${member.id}`, href, why: 'It takes no clients.' }));
  const full = nodes.filter((node) => node.disk_free_alarm).map((node) => (
    { key: node.name, tone: 'bad', title: 'Disk is full', subject: node.name, href, why: 'Publishers are blocked until there is room.' }));
  return [...away, ...full];
}
