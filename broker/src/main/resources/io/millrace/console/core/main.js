// Shows the login form, or the console of whoever is logged in.
import { html, render, useEffect, useState } from '../lib/preact.js';
import { Login } from '../views/login.js';
import { get, post, refusals } from './api.js';
import { Shell } from './shell.js';

function Console() {
  const [user, setUser] = useState(undefined);

  useEffect(() => {
    get('whoami').then(setUser, () => setUser(null));
    refusals.addEventListener('refused', () => get('whoami').catch((error) => error.status === 401 && setUser(null)));
  }, []);

  if (user === undefined) return null;
  if (user === null) return html`<${Login} onLogin=${setUser} />`;
  return html`<${Shell} user=${user} logOut=${() => post('logout').then(() => setUser(null))} />`;
}

render(html`<${Console} />`, document.getElementById('console'));
