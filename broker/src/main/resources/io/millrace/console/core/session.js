// Who is logged in, and which virtual hosts there are.
import { createContext, useContext } from '../lib/preact.js';

/** It holds `{ user, vhosts, vhost }`. The last is the chosen one, or undefined for all. */
export const Session = createContext();

export const useSession = () => useContext(Session);

/** Each tag, with those that include it. */
const HOLDERS = {
  administrator: ['administrator'],
  monitoring: ['administrator', 'monitoring'],
  policymaker: ['administrator', 'policymaker'],
};

/** Only for hiding what would be refused. The server decides. */
export function hasTag(user, tag) {
  return !tag || HOLDERS[tag].some((holder) => user.tags.includes(holder));
}
