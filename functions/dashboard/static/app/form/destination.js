// The fields that say where a webhook's events go. All but a URL are folded away.

import { find, h } from "../../common/dom.js";
import { field } from "../../common/forms.js";
import { settings } from "../../common/frame.js";
import { notice } from "../../common/widgets.js";
import { t } from "../text/index.js";
import { NO_USE_FOR, settingsOf } from "./values.js";

/** @typedef {import("./values.js").Kind} Kind */

/** @type {Kind[]} */
export const OFFERED_KINDS = settings.destinations;

const REQUIRED = { required: true, class: "mono" };

/**
 * @param {import("./controls.js").Controls} controls
 * @param {import("./values.js").Typed} before It keeps a kind that is no longer offered.
 */
export function destinationFields(controls, before) {
  const kinds = [...new Set([...OFFERED_KINDS, before.kind, controls.shown.kind])];
  const radios = controls.radios(
    "kind",
    kinds.map((kind) => [
      kind,
      [t(`destination.${kind}`), h("span.hint", t(`destination.${kind}Hint`))],
    ]),
    { name: "destination", class: "kinds" },
  );
  const chooser = field(t("destinationKind"), radios, { refusal: t("valueRefused") });
  chooser.hidden = controls.shown.kind === "http" && before.kind === "http";

  function onclick() {
    chooser.hidden = false;
    unfold.remove();
    find(":checked", radios).focus();
  }
  const unfold = h("button.link", { type: "button", onclick }, t("otherDestinations"));
  const hint = [t("urlHint"), " ", chooser.hidden && kinds.length > 1 && unfold];

  /** @type {(kinds: Kind[], content: Content) => HTMLElement} */
  const only = (kinds, content) => controls.when(({ kind }) => kinds.includes(kind), content);
  const url = { required: true, inputmode: "url" };
  return [
    chooser,
    only(["http"], controls.text("url", "url", url, { hint, refusal: t("urlRefused") })),
    only(["sqs"], controls.text("destination.queue_url", "queueUrl", REQUIRED)),
    only(["eventbridge"], controls.text("destination.bus_arn", "busArn", REQUIRED)),
    only(["sqs", "eventbridge"], controls.text("destination.role_arn", "roleArn", REQUIRED)),
    kinds.map((kind) => {
      const lost = settingsLost(before, kind).join(t("listSeparator"));
      return lost && only([kind], notice("warn", t("settingsLost", { lost })));
    }),
  ];
}

/**
 * The names of the webhook's settings that a destination of this kind cannot have.
 * @param {import("./values.js").Typed} before
 * @param {Kind} kind
 */
function settingsLost(before, kind) {
  const stored = { ...settingsOf(before), headers: before.headers.length };
  return NO_USE_FOR[kind].filter((name) => stored[name]).map((name) => t(`setting.${name}`));
}
