// Labelled inputs. The browser keeps their values, and a form reads them by name.
import { html, useEffect, useLayoutEffect, useRef } from '../lib/preact.js';
import { Icon } from './icon.js';

const TYPING_PAUSE_MILLIS = 250;

/** With `options`, pairs of a value and its title, it is a choice; with `rows`, a text of several lines. */
export function Field({ label, name, hint, initial, options, ...rest }) {
  const control = useRef();
  useLayoutEffect(() => {
    if (initial !== undefined) control.current.value = initial;
  }, []);
  const Control = options ? 'select' : rest.rows ? 'textarea' : 'input';
  return html`
    <div class="field">
      <label for="field-${name}">${label}</label>
      <${Control} ref=${control} id="field-${name}" name=${name} aria-describedby=${hint && `hint-${name}`} autocomplete="off" spellcheck=${false} ...${rest}>
        ${options?.map(([value, title = value]) => html`<option value=${value}>${title}</option>`)}
      <//>
      ${hint && html`<small id="hint-${name}">${hint}</small>`}
    </div>`;
}

/** Reports its text once the typing pauses. */
export function Filter({ label, value = '', onChange }) {
  const input = useRef();
  const timer = useRef();
  const reported = useRef();
  useEffect(() => () => clearTimeout(timer.current), []);
  useLayoutEffect(() => {
    if (value !== reported.current) input.current.value = value;
  }, [value]);

  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => onChange((reported.current = input.current.value)), TYPING_PAUSE_MILLIS);
  };
  return html`
    <div class="search">
      <${Icon} name="search" />
      <input ref=${input} type="search" aria-label=${label} placeholder=${label} spellcheck=${false} onInput=${onInput} />
    </div>`;
}

/** One of a few, side by side. */
export function Choice({ label, value, options, onChange }) {
  return html`
    <div class="choice" role="group" aria-label=${label}>
      ${options.map(([option, title]) => html`<button type="button" aria-pressed=${option === value} onClick=${() => onChange(option)}>${title}</button>`)}
    </div>`;
}

/** Reads a field that holds a JSON object, or nothing. */
export function objectIn(text, label) {
  let value;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`${label}: ${error.message}`);
  }
  if (value?.constructor !== Object) throw new Error(`${label}: write a JSON object, such as {"name": "value"}`);
  return value;
}
