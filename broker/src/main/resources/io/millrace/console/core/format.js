// Figures as words. One that is unknown is a dash.

export const UNKNOWN = '–';

const whole = new Intl.NumberFormat('en');
const brief = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const orUnknown = (format) => (value) => (value === undefined || value === null ? UNKNOWN : format(value));
const rounded = (value) => whole.format(value < 10 ? Math.round(value * 10) / 10 : Math.round(value));
const padded = (value, digits = 2) => String(value).padStart(digits, '0');

export const count = orUnknown(whole.format);
export const compact = orUnknown(brief.format);
export const rate = orUnknown((perSecond) => `${rounded(perSecond)}/s`);
export const percent = orUnknown((share) => `${Math.round(share * 100)}%`);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const bytes = orUnknown((size) => {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${rounded(size / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
});

export const duration = orUnknown((millis) => {
  const seconds = Math.floor(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const both = (first, unit, rest, restUnit) => `${first} ${unit}${rest ? ` ${rest} ${restUnit}` : ''}`;
  if (seconds === 0) return `${rounded(millis)} ms`;
  if (minutes === 0) return `${seconds < 10 ? rounded(millis / 1000) : seconds} s`;
  if (hours === 0) return both(minutes, 'min', seconds % 60, 's');
  return hours < 24 ? both(hours, 'h', minutes % 60, 'min') : both(Math.floor(hours / 24), 'd', hours % 24, 'h');
});

// Times are in the browser's zone.
export const day = orUnknown((millis) => {
  const time = new Date(millis);
  return `${time.getFullYear()}-${padded(time.getMonth() + 1)}-${padded(time.getDate())}`;
});
export const clock = orUnknown((millis) => new Date(millis).toTimeString().slice(0, 8));
export const preciseClock = orUnknown((millis) => `${clock(millis)}.${padded(millis % 1000, 3)}`);
export const moment = orUnknown((millis) => `${day(millis)} ${clock(millis)}`);

/** An identifier such as `delivery_limit`, as the start of a sentence. */
export const words = orUnknown((name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' '));

/** The value of a header or an argument. */
export const text = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
