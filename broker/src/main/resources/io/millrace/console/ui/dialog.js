// Modal forms, on the browser's own dialog, which traps the focus and gives it back.
import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { refresh } from '../core/resource.js';
import { Button } from './icon.js';
import { Notice } from './states.js';
import { toast } from './toast.js';

let show;

/**
 * Asks before a change. `run` gets the values of the fields in `body`, and may give the words that report its success.
 * If it fails, the form stays and says why.
 */
export function ask({ title, body, verb, isDangerous = false, run }) {
  show({ title, body, verb, isDangerous, run });
}

export function Dialogs() {
  const [question, setQuestion] = useState();
  show = setQuestion;
  return question && html`<${Question} key=${question} ...${question} onClose=${() => setQuestion(undefined)} />`;
}

function Question({ title, body, verb, isDangerous, run, onClose }) {
  const dialog = useRef();
  const [{ isBusy, error }, setState] = useState({});
  useLayoutEffect(() => dialog.current.showModal(), []);

  const submit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    setState({ isBusy: true });
    try {
      const success = await run(Object.fromEntries(new FormData(event.target)));
      dialog.current?.close();
      if (success) toast(success);
      refresh();
    } catch (failure) {
      setState({ error: failure });
    }
  };

  return html`
    <dialog ref=${dialog} aria-labelledby="question" onClose=${onClose}>
      <form onSubmit=${submit}>
        <h2 id="question">${title}</h2>
        ${body}
        ${error && html`<${Notice} tone="bad">${error.message}.<//>`}
        <div class="row end">
          <${Button} onClick=${() => dialog.current.close()}>Cancel<//>
          <${Button} type="submit" kind=${isDangerous ? 'danger solid' : 'primary'} aria-disabled=${isBusy}>${verb}<//>
        </div>
      </form>
    </dialog>`;
}
