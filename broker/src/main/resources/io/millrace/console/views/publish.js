import { html } from '../lib/preact.js';
import { path, post } from '../core/api.js';
import { ask } from '../ui/dialog.js';
import { Field, objectIn } from '../ui/fields.js';

/** Asks for a message, and sends it to a queue or a stream. */
export const publish = (vhost, name) => compose({ vhost, name, exchange: 'amq.default', fixedKey: name });

/** Asks for a message and its routing key. */
export const publishThrough = (vhost, exchange) => compose({ vhost, name: exchange, exchange });

function compose({ vhost, name, exchange, fixedKey }) {
  ask({
    title: `Publish to ${name}`,
    verb: 'Publish',
    body: html`
      ${!fixedKey && html`<${Field} label="Routing key" name="key" />`}
      <${Field} label="Body" name="body" rows="6" />
      <${Field} label="Message id" name="messageId" hint="Optional. A trace finds the message by it." />
      <${Field} label="Headers" name="headers" rows="2" placeholder='{"x-deliver-after": 60000}' hint="A JSON object. Optional." />`,
    run: async ({ key = fixedKey, body, messageId, headers }) => {
      const { routed } = await post(path`exchanges/${vhost}/${exchange}/publish`, {
        routing_key: key,
        payload: body,
        payload_encoding: 'string',
        properties: { delivery_mode: 2, message_id: messageId || undefined, headers: objectIn(headers, 'Headers') },
      });
      if (!routed) throw new Error(fixedKey ? `${name} did not take the message` : 'No queue took the message');
      return 'Published.';
    },
  });
}
