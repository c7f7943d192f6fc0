// The body of a message.
import { html, useMemo, useState } from '../lib/preact.js';
import { bytes } from '../core/format.js';
import { Choice } from '../ui/fields.js';

const FORMS = [[true, 'Indented'], [false, 'As sent']];
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[{[]\s*[}\]]|[^\s"]/g;
const MAX_INDENTED_LENGTH = 100_000;
const MAX_INDENT = 20;

export function Body({ message: { body, body_size: size, body_encoding: encoding, truncated } }) {
  const [isIndented, setIndented] = useState(true);
  const indented = useMemo(() => body.length <= MAX_INDENTED_LENGTH && isJsonStructure(body) && indent(body), [body]);
  return html`
    <div class="row apart">
      <h3>Body <span class="muted">${bytes(size)}${encoding === 'base64' && ', in Base64'}${truncated && ', cut short here'}</span></h3>
      ${indented && html`<${Choice} label="Form of the body" options=${FORMS} value=${isIndented} onChange=${setIndented} />`}
    </div>
    <pre class="body" role="group" aria-label="Body" tabindex="0">${(isIndented && indented) || body}</pre>`;
}

function isJsonStructure(text) {
  try {
    return JSON.parse(text) instanceof Object;
  } catch {
    return false;
  }
}

/** It changes only white space. Parsing and printing would round long numbers and drop repeated names. */
function indent(json) {
  let depth = 0;
  const newLine = (step) => `\n${'  '.repeat(Math.min((depth += step), MAX_INDENT))}`;
  return json.match(JSON_TOKEN).map((token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token;
  }).join('');
}
