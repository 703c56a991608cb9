// Finds an event or a delivery by its id.

import { h, icon } from "../common/dom.js";
import { input } from "../common/forms.js";
import { findDelivery, openDelivery } from "./delivery.js";
import { busyWith, clearToasts, toast } from "./overlays.js";
import { link } from "./parts.js";
import { api } from "./session.js";
import { t } from "./text/index.js";

const DELIVERY_ID = /^(?!evt_)([a-z]+_)?[0-9a-f-]{32,36}$/i;
const EVENT_ID = /^(?!\.\.?$)[\w.:-]{1,128}$/;

function unlessMissing(error) {
  if (error.status !== 404) throw error;
}

/** The publisher chooses an event's id, so one that looks like a delivery's may be an event's. */
async function find(id) {
  clearToasts();
  if (DELIVERY_ID.test(id) && (await findDelivery(id).catch(unlessMissing))) {
    openDelivery(id, { atThatAttempt: true });
  } else if (EVENT_ID.test(id) && (await api("GET", ["events", id]).catch(unlessMissing))) {
    location.hash = link("events", id);
  } else {
    toast("warn", t("nothingFound"));
  }
}

export function searchBox() {
  const box = input("id", "", {
    type: "search",
    placeholder: t("search"),
    "aria-label": t("search"),
  });
  const search = busyWith(() => box.value.trim() && find(box.value.trim()));
  function onsubmit(event) {
    event.preventDefault();
    search(event);
  }
  return h("form.search", { role: "search", onsubmit }, icon("search"), box);
}
