// Calls to the server's HTTP API. Addresses are relative, so the console also works behind a proxy's prefix.

export class ApiError extends Error {
  /** The status is 0 if there was no answer. */
  constructor(status, reason) {
    super(reason.charAt(0).toUpperCase() + reason.slice(1));
    this.status = status;
  }
}

/** Tells of each 401, which means either that the login has ended or that it lacks a right. */
export const refusals = new EventTarget();

/** A template tag that makes each value one segment of a path. */
export function path(parts, ...names) {
  return String.raw({ raw: parts }, ...names.map(encodeURIComponent));
}

/** The route of a list, in one virtual host or, without one, in all. */
export function within(list, vhost) {
  return vhost ? list + path`/${vhost}` : list;
}

/** Empty values are left out, and an array repeats its name. */
export function withQuery(address, values) {
  const query = Object.entries(values)
    .flatMap(([name, value]) => [value].flat().filter(isGiven).map((one) => path`${name}=${one}`))
    .join('&');
  return query ? `${address}?${query}` : address;
}

function isGiven(value) {
  return value !== undefined && value !== null && value !== '';
}

export const get = (route, signal) => call('GET', route, undefined, signal);
export const put = (route, body = {}) => call('PUT', route, body);
export const post = (route, body = {}) => call('POST', route, body);
export const remove = (route) => call('DELETE', route);

/** The answer as it came, since parsing would round its large numbers. */
export const getFile = (route) => send('GET', route).then((response) => response.blob());

function call(method, route, body, signal) {
  return send(method, route, body, signal).then(read);
}

/** The body is a value, or a file of JSON. */
async function send(method, route, body, signal) {
  // A browser resolves such segments even when they are escaped, and the call would reach something else.
  if (route.split('?')[0].split('/').some((segment) => segment === '.' || segment === '..')) {
    throw new ApiError(400, 'a browser cannot address something named "." or ".."; use the command line');
  }
  const response = await fetch(`api/${route}`, {
    method,
    signal,
    headers: { 'x-requested-with': 'millrace-console', ...(body && { 'content-type': 'application/json' }) },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, 'the server does not answer');
  });
  if (response.status === 401 && route !== 'whoami' && route !== 'login') {
    refusals.dispatchEvent(new Event('refused'));
  }
  if (!response.ok) {
    throw new ApiError(response.status, (await read(response))?.reason ?? `the server answered ${response.status}`);
  }
  return response;
}

function read(response) {
  return response.text().then((json) => JSON.parse(json, exactly)).catch(() => null);
}

/** A 64-bit id in a header does not fit a number of JavaScript, so it stays as it was written. */
function exactly(name, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}
