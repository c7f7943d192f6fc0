import { html } from '../lib/preact.js';
import { path, withQuery } from '../core/api.js';
import { bytes, count, rate } from '../core/format.js';
import { useResource } from '../core/resource.js';
import { link, streamLink } from '../core/router.js';
import { HistoryCharts } from '../ui/chart.js';
import { Button } from '../ui/icon.js';
import { WholeList } from '../ui/list.js';
import { Card, Page, Stat, Stats, Tabs } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { PAGE_SIZE, Pager, Table, countColumn, pageIn, useVhostColumn } from '../ui/table.js';
import { Messages } from './messages.js';
import { publish } from './publish.js';
import { QueueSetup } from './queue-setup.js';

const APPENDS = [{ key: 'arrived', title: 'Appended', colour: 'line-1' }];

const TABS = [
  { at: '', title: 'Figures', view: StreamFigures },
  { at: 'messages', title: 'Messages', view: Messages },
  { at: 'setup', title: 'Setup', view: QueueSetup },
];

export function Streams({ vhost, query }) {
  const columns = [
    { title: 'Name', cell: (stream) => html`<a href=${streamLink(stream.vhost, stream.name)}>${stream.name}</a>` },
    useVhostColumn(),
    countColumn('Partitions', (stream) => stream.partition_count, 'partition_count'),
    countColumn('Messages', (stream) => stream.messages, 'messages'),
    countColumn('Size', (stream) => stream.bytes, 'bytes', bytes),
    countColumn('Appending', (stream) => stream.append_rate, 'append_rate', rate),
  ];
  return html`
    <${Page} title="Streams">
      <${WholeList} label="Streams" query=${query} resource=${useResource(withQuery('streams', { vhost }))} itemsOf=${(data) => data.items}
        columns=${columns} rowKey=${(stream) => path`${stream.vhost}/${stream.name}`}
        empty=${html`<${Empty} icon="stream" title="No streams yet">A Kafka topic is a stream, and so is a queue of the type “stream”.<//>`} />
    <//>`;
}

export function Stream({ vhost, name, tab, query }) {
  const stream = useResource(path`streams/${vhost}/${name}`);
  const current = TABS.find(({ at }) => at === tab) ?? TABS[0];
  const tabs = TABS.map(({ at, title }) => ({ title, href: link(path`streams/${vhost}/${name}/${at}`), isCurrent: at === current.at }));
  return html`
    <${Page} title=${name} parent=${{ title: 'Streams', href: link('streams') }} about=${vhost !== '/' && `In the virtual host ${vhost}`}
      actions=${stream.data && html`<${Button} icon="send" onClick=${() => publish(vhost, name)}>Publish<//>`}>
      <${Loaded} from=${stream}>${(data) => html`
        <${Tabs} label="Aspects of the stream" tabs=${tabs} />
        <${current.view} route=${path`queues/${vhost}/${name}`} vhost=${vhost} name=${name} stream=${data} partitions=${data.partition_count} query=${query} />`}
      <//>
    <//>`;
}

function StreamFigures({ route, stream, query }) {
  const page = pageIn(query);
  const columns = [
    { title: 'Partition', cell: (partition) => partition.index },
    countColumn('First offset', (partition) => partition.start),
    countColumn('Next offset', (partition) => partition.end),
    countColumn('Size', (partition) => partition.bytes, undefined, bytes),
  ];
  return html`
    <${Stats}>
      <${Stat} label="Messages" value=${count(stream.messages)} />
      <${Stat} label="Size" value=${bytes(stream.bytes)} />
      <${Stat} label="Partitions" value=${count(stream.partition_count)} />
      <${Stat} label="Appending" value=${rate(stream.append_rate)} note="${bytes(stream.append_bytes_rate)}/s" />
    <//>
    <${HistoryCharts} points=${useResource(`${route}/history`).data?.points} lines=${APPENDS} />
    <${Card} title="Partitions">
      <${Table} label="Partitions" columns=${columns} rows=${stream.partitions.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)} />
      <${Pager} page=${page} total=${stream.partitions.length} />
    <//>`;
}
