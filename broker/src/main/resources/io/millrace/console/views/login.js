import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { post } from '../core/api.js';
import { Field } from '../ui/fields.js';
import { Button } from '../ui/icon.js';
import { Notice } from '../ui/states.js';

export function Login({ onLogin }) {
  const form = useRef();
  const [error, setError] = useState();

  useLayoutEffect(() => {
    document.title = 'Log in · Millrace';
    form.current.elements.username.focus();
  }, []);

  const submit = (event) => {
    event.preventDefault();
    setError(undefined);
    post('login', Object.fromEntries(new FormData(event.target))).then(onLogin, setError);
  };

  return html`
    <main class="login">
      <form class="card stack" ref=${form} onSubmit=${submit}>
        <h1 class="brand"><img src="console/style/mark.svg" alt="" />Millrace</h1>
        <${Field} label="User" name="username" autocomplete="username" autocapitalize="none" required />
        <${Field} label="Password" name="password" type="password" autocomplete="current-password" required />
        ${error && html`<${Notice} tone="bad">${error.message}.<//>`}
        <${Button} type="submit" kind="primary">Log in<//>
      </form>
    </main>`;
}
