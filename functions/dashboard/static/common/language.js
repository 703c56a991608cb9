// The reader's language, and the words, times and numbers that follow from it.

import { forThisBrowser } from "./storage.js";

/** In the order of the entries in every table of text. */
export const LANGUAGES = { en: "English", ja: "日本語" };

const codes = Object.keys(LANGUAGES);
const preferred = navigator.languages.map((tag) => tag.split("-")[0]);

export let language;
let formats;

function use(code) {
  language = document.documentElement.lang = code;
  // The browser's own variant, such as en-GB, orders dates as the reader expects.
  const locale = navigator.languages[preferred.indexOf(code)] ?? code;
  const clock = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  formats = {
    short: new Intl.DateTimeFormat(locale, { ...clock, second: "2-digit", hourCycle: "h23" }),
    full: new Intl.DateTimeFormat(locale, { dateStyle: "full", timeStyle: "long" }),
    number: new Intl.NumberFormat(locale),
  };
}

use([forThisBrowser.get("language"), ...preferred, "en"].find((code) => codes.includes(code)));

export function setLanguage(code) {
  if (!codes.includes(code)) return;
  forThisBrowser.set("language", code);
  use(code);
}

/** Makes `t(key, values)` from tables of `key: [English, Japanese]`, with `{name}` for a value. */
export function translator(...tables) {
  const entries = new Map(tables.flatMap(Object.entries));
  const t = (key, values) =>
    entries.get(key)[codes.indexOf(language)].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  return Object.assign(t, { has: (key) => entries.has(key) });
}

export const shortTime = (moment) => formats.short.format(new Date(moment));
export const fullTime = (moment) => formats.full.format(new Date(moment));
export const number = (value) => formats.number.format(value);
export const milliseconds = (value) => `${number(value)} ms`;

const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 });

/** In the largest unit that says it exactly. */
export function duration(seconds) {
  const [unit, size] =
    UNITS.find(([, size]) => seconds >= size && seconds % size === 0) ?? UNITS[3];
  const style = { style: "unit", unit, unitDisplay: "long" };
  const text = (seconds / size).toLocaleString(language, style);
  return language === "ja" ? text.replace(" ", "") : text;
}
