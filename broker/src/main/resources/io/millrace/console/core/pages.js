// The pages, as the menu lists them. `detail` shows one item, at PAGE/VHOST/NAME; `tag` is what a user needs for the page.
import { Activity } from '../views/activity.js';
import { Connections } from '../views/connections.js';
import { Consumers } from '../views/consumers.js';
import { DeadLetters } from '../views/dead-letters.js';
import { Definitions } from '../views/definitions.js';
import { Exchanges } from '../views/exchanges.js';
import { Group, Groups } from '../views/groups.js';
import { Keys } from '../views/keys.js';
import { Limits } from '../views/limits.js';
import { Links } from '../views/links.js';
import { Nodes } from '../views/nodes.js';
import { Overview } from '../views/overview.js';
import { Policies } from '../views/policies.js';
import { Queue } from '../views/queue.js';
import { Queues } from '../views/queues.js';
import { Routing } from '../views/routing.js';
import { Stream, Streams } from '../views/streams.js';
import { Trace } from '../views/trace.js';
import { Users } from '../views/users.js';
import { Vhosts } from '../views/vhosts.js';

export const SECTIONS = [
  { pages: [{ at: '', title: 'Overview', icon: 'pulse', view: Overview }] },
  {
    title: 'Messages',
    pages: [
      { at: 'queues', title: 'Queues', icon: 'queue', view: Queues, detail: Queue },
      { at: 'streams', title: 'Streams', icon: 'stream', view: Streams, detail: Stream },
      { at: 'dead-letters', title: 'Dead letters', icon: 'dead', view: DeadLetters },
      { at: 'trace', title: 'Trace', icon: 'trace', view: Trace },
      { at: 'exchanges', title: 'Exchanges', icon: 'exchange', view: Exchanges },
      { at: 'routing', title: 'Routing', icon: 'routing', view: Routing },
    ],
  },
  {
    title: 'Clients',
    pages: [
      { at: 'connections', title: 'Connections', icon: 'plug', view: Connections },
      { at: 'consumers', title: 'Consumers', icon: 'inbox', view: Consumers },
      { at: 'groups', title: 'Groups', icon: 'group', view: Groups, detail: Group },
    ],
  },
  {
    title: 'Broker',
    pages: [
      { at: 'nodes', title: 'Nodes', icon: 'node', view: Nodes, tag: 'monitoring' },
      { at: 'links', title: 'Links', icon: 'link', view: Links, tag: 'monitoring' },
      { at: 'policies', title: 'Policies', icon: 'sliders', view: Policies, tag: 'policymaker' },
      { at: 'definitions', title: 'Definitions', icon: 'file', view: Definitions, tag: 'administrator' },
      { at: 'activity', title: 'Activity', icon: 'clock', view: Activity, tag: 'monitoring' },
    ],
  },
  {
    title: 'Access',
    pages: [
      { at: 'users', title: 'Users', icon: 'user', view: Users, tag: 'administrator' },
      { at: 'keys', title: 'Access keys', icon: 'key', view: Keys, tag: 'administrator' },
      { at: 'vhosts', title: 'Virtual hosts', icon: 'layers', view: Vhosts, tag: 'administrator' },
      { at: 'limits', title: 'Limits', icon: 'gauge', view: Limits, tag: 'administrator' },
    ],
  },
];

export const PAGES = SECTIONS.flatMap((section) => section.pages);
