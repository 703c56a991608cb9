// What surrounds every view: the operator's name and logo, and the language switch.

import { fill, h } from "./dom.js";
import { LANGUAGES, language, setLanguage } from "./language.js";
import { forThisTab } from "./storage.js";

export const settings = JSON.parse(document.body.dataset.settings);
export const main = document.querySelector("main");

/** Takes the `lang` and `theme` that a link may ask for. */
export function applyPreferences(parameters) {
  setLanguage(parameters.get("lang"));
  if (parameters.has("theme")) forThisTab.set("theme", parameters.get("theme"));
  document.documentElement.dataset.theme = forThisTab.get("theme") ?? "";
}

/** `redraw` is called when the language has changed. */
export function drawHeader(redraw, { subtitle, navigation } = {}) {
  const other = Object.keys(LANGUAGES).find((code) => code !== language);
  async function onclick() {
    setLanguage(other);
    await redraw();
    document.querySelector(".language").focus();
  }
  const logo = h("img", { src: document.querySelector("link[rel=icon]").href, alt: "" });
  fill(
    document.querySelector("header"),
    h("div.brand", logo, h("b", settings.name), subtitle && h("span", subtitle)),
    navigation,
    h("button.button.quiet.language", { lang: other, onclick }, LANGUAGES[other]),
  );
}

export function drawMain(content) {
  fill(main, content);
  document.title = `${main.querySelector("h1")?.textContent ?? "Webhooks"} · ${settings.name}`;
}
