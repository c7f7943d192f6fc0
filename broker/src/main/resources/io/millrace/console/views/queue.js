// One queue: its actions, and a tab for each aspect.
import { html } from '../lib/preact.js';
import { path, put, remove } from '../core/api.js';
import { isUnattended } from '../core/diagnosis.js';
import { plural } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { go, link, queueLink } from '../core/router.js';
import { ask } from '../ui/dialog.js';
import { Button } from '../ui/icon.js';
import { Page, Tabs } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { attempt } from '../ui/toast.js';
import { Messages } from './messages.js';
import { publish } from './publish.js';
import { QueueFigures } from './queue-figures.js';
import { QueueSetup } from './queue-setup.js';
import { Health } from './queues.js';
import { RunningRepairs } from './repairs.js';

const TABS = [
  { at: '', title: 'Figures', view: QueueFigures },
  { at: 'messages', title: 'Messages', view: Messages },
  { at: 'setup', title: 'Setup', view: QueueSetup },
];

export function Queue({ vhost, name, tab, query }) {
  const route = path`queues/${vhost}/${name}`;
  const figures = useResource(`${route}/figures`, 2000);
  const first = useResource(figures.data && isUnattended(figures.data) ? `${route}/messages?limit=1&body_bytes=0` : undefined, 0);
  const queue = figures.data && { ...figures.data, holdsDeadLetters: Boolean(first.data?.messages[0]?.reason) };
  const current = TABS.find(({ at }) => at === tab) ?? TABS[0];
  const tabs = TABS.map(({ at, title }) => ({ title, href: queueLink(vhost, name, at), isCurrent: at === current.at }));

  return html`
    <${Page} title=${name} parent=${{ title: 'Queues', href: link('queues') }} about=${vhost !== '/' && `In the virtual host ${vhost}`}
      badges=${queue && html`<${Health} queue=${queue} />`} actions=${queue && html`<${Actions} route=${route} queue=${queue} />`}>
      <${Loaded} from=${figures}>${() => html`
        <${Tabs} label="Aspects of the queue" tabs=${tabs} />
        <${RunningRepairs} route=${route} />
        <${current.view} route=${route} vhost=${vhost} name=${name} queue=${queue} query=${query} />`}
      <//>
    <//>`;
}

function Actions({ route, queue: { vhost, name, paused, ready, delayed, unacknowledged, consumers } }) {
  const pause = () => attempt(() => put(`${route}/paused`), 'Paused. It takes messages and delivers none.');
  const resume = () => attempt(() => remove(`${route}/paused`), 'Resumed.');
  const purge = () => ask({
    title: `Purge ${name}?`,
    body: html`<p>This drops all that waits in it, now ${plural(ready + delayed, 'message')}, for good. Those in flight stay.</p>`,
    verb: 'Purge',
    isDangerous: true,
    run: () => remove(`${route}/contents`).then(() => 'Purged.'),
  });
  const erase = () => ask({
    title: `Delete ${name}?`,
    body: html`<p>The queue goes for good, with its ${plural(ready + delayed + unacknowledged, 'message')}, ${plural(consumers, 'consumer')} and its bindings.</p>`,
    verb: 'Delete',
    isDangerous: true,
    run: async () => {
      await remove(route);
      go(link('queues'));
      return `Deleted ${name}.`;
    },
  });
  return html`
    <${Button} icon="send" onClick=${() => publish(vhost, name)}>Publish<//>
    <${Button} icon=${paused ? 'play' : 'pause'} kind=${paused ? 'primary' : ''} onClick=${paused ? resume : pause}>${paused ? 'Resume' : 'Pause'}<//>
    <${Button} kind="danger" onClick=${purge}>Purge<//>
    <${Button} kind="danger" onClick=${erase}>Delete queue<//>`;
}
