// Sends one delivery again, asks first where that may do harm, and reports what came of it.

import { actionButton, changing } from "../../common/actions.js";
import { h } from "../../common/dom.js";
import { explain, isInDoubt, sleep } from "../../common/http.js";
import { refreshAll } from "../../common/live.js";
import { cancelButton, openDialog, toast } from "../../common/overlays.js";
import { answerOf } from "../parts.js";
import { api, hasEnded, mayChange } from "../session.js";
import { t } from "../text/index.js";

/** @typedef {{webhook: string, delivery: string}} Names */

/** In milliseconds. Together they outlast the longest timeout that a profile can have. */
const POLL_WAITS = [300, 500, 700, 1000, 1500, 2000, 3000, 4000, 5000, 7000, 10000];

/** @param {Names} names */
const read = (names) => api("GET H/deliveries/{delivery}", names);

/**
 * @param {Schemas["DeliveryOut"]} delivery
 * @param {Schemas["WebhookOut"]} webhook
 */
export const maySendAgain = ({ state, reason, attempts_left: left }, webhook) =>
  mayChange() &&
  webhook.enabled &&
  left > 0 &&
  state !== "pending" &&
  reason !== "expired" &&
  reason !== "erased";

/** @param {Schemas["DeliveryOut"]} delivery */
export function retryButton({ id, state, webhook_id: webhook }) {
  const label = t(state === "succeeded" ? "sendAgain" : "retry");
  return actionButton(label, () => retry({ webhook, delivery: id }));
}

/** @param {Names} names */
async function retry(names) {
  const before = await onceAgreed(names);
  if (!before) return refreshAll();
  /** @type {[Tone, string]} */
  let withNoOutcome = ["plain", t("retryQueued")];
  try {
    await changing(() => api("POST H/deliveries/{delivery}/redeliver", names));
  } catch (error) {
    if (!isInDoubt(error)) throw error;
    const now = await read(names).catch(() => before);
    const hasStarted = now.state === "pending" || now.attempt_count > before.attempt_count;
    // A duplicate leaves the state as it was, so only its outcome can show that it has started.
    if (!hasStarted && now.state !== "succeeded") throw error;
    if (!hasStarted) withNoOutcome = ["bad", explain(error)];
  }
  // Not awaited, and tied to no view: the outcome is told wherever the user has gone by then.
  report(names, before.attempt_count, withNoOutcome);
}

/**
 * The delivery as it is now, unless the user declines. It may change while the page or the
 * question is on show.
 * @param {Names} names
 * @param {string} [agreedTo]
 * @returns {Promise<Schemas["DeliveryOut"] | null>}
 */
async function onceAgreed(names, agreedTo) {
  const delivery = await read(names);
  const question = questionAbout(delivery);
  if (!question || question === agreedTo) return delivery;
  return (await ask(question)) ? onceAgreed(names, question) : null;
}

/** @param {Schemas["DeliveryOut"]} delivery */
function questionAbout({ state, attempts_left: left }) {
  if (!left || state === "pending") return null;
  if (state === "succeeded") return "askDuplicate";
  return left === 1 ? "askLastAttempt" : null;
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
function ask(question) {
  const yes = actionButton(t(`${question}Yes`), () => dialog.close("yes"), "primary");
  const text = h("p", t(`${question}Text`));
  const dialog = openDialog("box", t(question), text, h("div.row", yes, cancelButton()));
  return new Promise((answer) => {
    dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"));
  });
}

/**
 * @param {Names} names
 * @param {number} count How many attempts it had before.
 * @param {[Tone, string]} withNoOutcome
 */
async function report(names, count, withNoOutcome) {
  const [tone, text] = (await outcomeOf(names, count)) ?? withNoOutcome;
  if (hasEnded()) return;
  await refreshAll();
  toast(tone, text);
}

/**
 * @param {Names} names
 * @param {number} count
 * @returns {Promise<[Tone, string] | undefined>}
 */
async function outcomeOf(names, count) {
  for (const wait of POLL_WAITS) {
    await sleep(wait);
    const delivery = await read(names).catch(() => null);
    if (!delivery) return;
    const attempt = delivery.attempts.find(({ number }) => number > count);
    if (attempt) {
      const values = { answer: answerOf(attempt) };
      if (attempt.success) return ["good", t("retrySucceeded", values)];
      if (delivery.state === "succeeded") return ["warn", t("resendFailed", values)];
      return ["bad", t("retryFailed", values)];
    }
    if (delivery.state === "skipped") return ["warn", t("retrySkipped")];
  }
}
