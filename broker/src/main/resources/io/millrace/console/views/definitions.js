// Exports and imports a file of definitions, for the chosen virtual host or for all.
import { html, useState } from '../lib/preact.js';
import { getFile, post, within } from '../core/api.js';
import { useSession } from '../core/session.js';
import { ask } from '../ui/dialog.js';
import { Field } from '../ui/fields.js';
import { Button } from '../ui/icon.js';
import { Card, Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { Table } from '../ui/table.js';

export function Definitions() {
  const { vhost } = useSession();
  const [skipped, setSkipped] = useState([]);
  const route = within('definitions', vhost);
  const scope = vhost ? `the virtual host ${vhost}` : 'the whole broker';
  const exportFile = () => ask({
    title: `Export ${scope}?`,
    body: html`<p>The file holds ${vhost ? '' : 'the hashes of all passwords, and '}the passwords of links, so keep it safe.</p>`,
    verb: 'Export',
    run: () => getFile(route).then(save),
  });
  const importFile = () => ask({
    title: `Import into ${scope}`,
    body: html`<${Field} label="File" name="file" type="file" accept=".json" required hint="It replaces users, permissions and policies of the same name." />`,
    verb: 'Import',
    run: async ({ file }) => {
      setSkipped((await post(route, file))?.skipped ?? []);
      return `Imported ${file.name}.`;
    },
  });
  const actions = html`<${Button} icon="down" onClick=${exportFile}>Export<//><${Button} icon="up" onClick=${importFile}>Import<//>`;
  const hint = html`<${Empty} icon="file" title="All but the messages">An import deletes nothing, and a bad file changes nothing. What it leaves out is listed here.<//>`;
  return html`
    <${Page} title="Definitions" about="Those of ${scope}, as a file in RabbitMQ's format." actions=${actions}>
      <${Card}><${Table} label="Left out" columns=${[{ title: 'Left out', cell: (remark) => remark }]} rows=${skipped} empty=${hint} /><//>
    <//>`;
}

function save(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: 'definitions.json' }).click();
  URL.revokeObjectURL(href);
}
