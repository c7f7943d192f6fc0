// Light or dark. It follows the system until the user chooses.
const KEY = 'millrace.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

export const themeChanges = new EventTarget();

export function currentTheme() {
  return localStorage.getItem(KEY) ?? (system.matches ? 'dark' : 'light');
}

export function switchTheme() {
  localStorage.setItem(KEY, currentTheme() === 'dark' ? 'light' : 'dark');
  apply();
}

function apply() {
  document.documentElement.dataset.theme = currentTheme();
  themeChanges.dispatchEvent(new Event('change'));
}

system.addEventListener('change', apply);
apply();
