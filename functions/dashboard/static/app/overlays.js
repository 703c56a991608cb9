// What appears above a view: dialogs, and the messages that report an action's outcome.

import { h, icon, newId } from "../common/dom.js";
import { explain } from "../common/http.js";
import { notice, whileBusy } from "../common/widgets.js";
import { t } from "./text/index.js";

const GOOD_NEWS_MILLISECONDS = 6000;

export const iconButton = (symbol, label, onclick) =>
  h(
    "button.button.quiet.icon",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(symbol),
  );

/** Makes a click handler that shows its button as busy, and reports a failure. */
export const busyWith = (work) => (event) => {
  // A double click's second half could land on the next card's button, once this card is gone.
  if (event.detail > 1) return;
  whileBusy(event.currentTarget, work).catch((error) => {
    // An ended session has a view of its own.
    if (error.status !== 401) toast("bad", explain(error));
  });
};

export const actionButton = (label, work, kind = "small") =>
  h(`button.button.${kind}`, { type: "button", onclick: busyWith(work) }, label);

/** A toast with an `action` lasts until it is closed. Any other gives way to the next. */
export function toast(tone, text, action) {
  clearToasts();
  const element = notice(tone, text);
  element.append(
    ...[action, iconButton("close", t("close"), () => element.remove())].filter(Boolean),
  );
  element.classList.toggle("lasting", Boolean(action));
  // A modal dialog covers the page's own toasts.
  const covering = !action && document.querySelector("dialog[open] .toasts");
  (covering || document.querySelector("body > .toasts")).append(element);
  if (tone === "good" && !action) setTimeout(() => element.remove(), GOOD_NEWS_MILLISECONDS);
  return element;
}

export function clearToasts({ evenLasting = false } = {}) {
  const selector = evenLasting ? ".toasts > *" : ".toasts > :not(.lasting)";
  for (const element of document.querySelectorAll(selector)) element.remove();
}

/** `kind` is box, drawer, or locked for one that only its own content can close. */
export function openDialog(kind, title, ...content) {
  const heading = h("h2", { id: newId() }, title);
  const isLocked = kind === "locked";
  const dialog = h(
    `dialog.${kind}`,
    { "aria-labelledby": heading.id, closedby: isLocked ? "none" : "any" },
    h(
      "div.dialog-head",
      heading,
      !isLocked && iconButton("close", t("close"), () => dialog.close()),
    ),
    h("div.dialog-body.stack", content),
    h("div.toasts", { "aria-live": "polite" }),
  );
  if (!isLocked) dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog:not(.locked)")) dialog.close();
}

export const cancelButton = () =>
  h("button.button", { type: "button", onclick: closeDialogs }, t("cancel"));
