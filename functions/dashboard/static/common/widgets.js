// The small parts that every view is made of.

import { fill, h, icon, newId } from "./dom.js";
import { explain } from "./http.js";
import { indented } from "./json.js";
import { fullTime, shortTime } from "./language.js";
import { t } from "./text.js";

// Past these, colours and then indentation cost more time than they save the reader.
const LONGEST_COLOURED = 8000;
const MOST_INDENTED_TOKENS = 60000;

/** `tone` is good, bad, warn or plain. */
export const badge = (tone, label) => h(`span.badge.${tone}`, label);

export const notice = (tone, ...content) =>
  h(`div.notice.${tone}`, icon(tone === "good" ? "check" : "alert"), h("div", content));

export const time = (moment) =>
  h("time", { datetime: moment, title: fullTime(moment) }, shortTime(moment));

export const panel = (title, ...content) => h("section.panel", h("h2", title), content);

/** A list of [name, value], without the entries that have no value. */
export const facts = (entries) =>
  h(
    "dl.facts",
    entries.map(([name, value]) => value && h("div", h("dt", name), h("dd", value))),
  );

/** What stands where content would: nothing yet, no access, or an error. */
export function placeholder({ symbol, title, text, action, heading = "h2" }) {
  return h("div.placeholder", icon(symbol), h(heading, title), h("p", text), action);
}

export const loading = () =>
  h("div.loading", { role: "status" }, h("span.unseen", t("loading")), h("i"), h("i"), h("i"));

export function failure(error, tryAgain, heading) {
  const action = h("button.button", { onclick: tryAgain }, t("tryAgain"));
  return placeholder({
    symbol: "alert",
    title: t("loadFailed"),
    text: explain(error),
    action,
    heading,
  });
}

/** Fills `element` with what `load` gives, and returns the function that does so (again). */
export function loader(element, load) {
  let latest = 0;
  return async function reload({ quietly = false } = {}) {
    const turn = ++latest;
    if (!quietly) fill(element, loading());
    const content = await load().catch((error) => failure(error, () => reload()));
    if (turn === latest) fill(element, content);
  };
}

/** Runs `work` unless the button is busy. `disabled` would drop the keyboard's focus. */
export async function whileBusy(button, work) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  button.classList.add("busy");
  try {
    await work();
  } finally {
    button.ariaDisabled = null;
    button.classList.remove("busy");
  }
}

/** Copies `text`. If a framing page withholds the clipboard, it selects `shownIn` instead. */
export function copyButton(text, shownIn) {
  const button = h("button.button.small", { type: "button", "aria-live": "polite" }, t("copy"));
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = t("copied");
    } catch {
      getSelection().selectAllChildren(shownIn);
      button.textContent = t("copyByHand");
    }
  });
  button.addEventListener("blur", () => (button.textContent = t("copy")));
  return button;
}

/**
 * Pieces that end at a line break where there is one. Only those in view are laid out: in one
 * piece, 200 KB of mixed Latin and Japanese freezes Chromium for many seconds.
 */
const inPieces = (text) =>
  text.match(/.{1,2000}(?:\n|$)|.{1,2000}/gsu)?.map((piece) => h("span.piece", piece));

export function codeBlock(title, text, shown = inPieces(text)) {
  const pre = h("pre", { tabindex: 0, role: "group", "aria-label": title }, shown);
  return h("div.code", h("div.code-head", h("span", title), copyButton(text, pre)), pre);
}

/** Shows JSON text indented, token for token. Copy gives the text as it was. */
export function jsonBlock(title, text) {
  const tokens = indented(text);
  if (tokens.length > MOST_INDENTED_TOKENS) return codeBlock(title, text);
  if (text.length > LONGEST_COLOURED) return codeBlock(title, text, inPieces(tokens.join("")));
  const coloured = tokens.map((token, at) => {
    if (tokens[at + 1] === ":") return token;
    if (token.startsWith('"')) return h("span.string", token);
    return /^[\w-]/.test(token) ? h("span.literal", token) : token;
  });
  return codeBlock(title, text, coloured);
}

const ARROW_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** Tabs from { key: label }. `render(key)` gives the content of the chosen one. */
export function tabs(labels, render, first) {
  const keys = Object.keys(labels);
  const content = h("div.tab-content", { role: "tabpanel", id: newId() });
  const buttons = keys.map((key, at) => {
    const attributes = { type: "button", role: "tab", id: newId(), "aria-controls": content.id };
    return h("button", { ...attributes, onclick: () => choose(at) }, labels[key]);
  });
  function choose(chosen) {
    buttons.forEach((button, at) => {
      button.ariaSelected = at === chosen;
      button.tabIndex = at === chosen ? 0 : -1;
    });
    content.setAttribute("aria-labelledby", buttons[chosen].id);
    fill(content, render(keys[chosen]));
  }
  function onkeydown({ key, target }) {
    const next = { Home: 0, End: -1 }[key] ?? buttons.indexOf(target) + ARROW_STEPS[key];
    if (Number.isNaN(next)) return;
    const button = buttons.at(next % buttons.length);
    button.focus();
    button.click();
  }
  choose(Math.max(keys.indexOf(first), 0));
  return h("div", h("div.tabs", { role: "tablist", onkeydown }, buttons), content);
}
