// Short word of how an action ended.
import { html, useEffect, useState } from '../lib/preact.js';
import { refresh } from '../core/resource.js';
import { IconButton } from './icon.js';
import { Notice } from './states.js';

const SHOWN_MILLIS = 6000;

let show;

export function toast(message, tone = 'good') {
  show({ message, tone });
}

/** Makes a change that needs no confirmation. */
export async function attempt(change, success) {
  try {
    await change();
    if (success) {
      toast(success);
      refresh();
    }
  } catch (error) {
    toast(`${error.message}.`, 'bad');
  }
}

export function Toasts() {
  const [shown, setShown] = useState();
  show = setShown;

  // A failure stays until it is dismissed.
  useEffect(() => {
    const timer = shown?.tone === 'good' ? setTimeout(() => setShown(undefined), SHOWN_MILLIS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);

  const dismiss = html`<${IconButton} icon="close" label="Dismiss" onClick=${() => setShown(undefined)} />`;
  return html`<div class="toasts" role="status">${shown && html`<${Notice} tone=${shown.tone} action=${dismiss}>${shown.message}<//>`}</div>`;
}
