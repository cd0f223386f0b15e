// The review screen: one-key actions, and verdicts that are never dropped.

import { failureOf, isTyping, toast } from "./app.js";
import { forgetComment, showDrafts } from "./drafts.js";

const desk = document.getElementById("desk");
const card = () => document.getElementById("card");

// Keys. An element says which key presses it, and digits count the tabs.
// Keys typed while a card loads wait for it, so none acts on the old one.

const loading = new Set();
let typedAhead = [];

function pressNext() {
  while (!loading.size && typedAhead.length) {
    const key = typedAhead.shift();
    const element = /\d/.test(key)
      ? document.querySelector(`#evidence-tabs > :nth-child(${key})`)
      : [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    if (element?.matches("input")) {
      element.focus();
      typedAhead = [];
    } else if (element) {
      element.click();
      if (element.matches("summary")) element.parentElement.querySelector("select, input").focus();
    }
  }
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (event.target.matches(".comment") && ["Enter", "Escape"].includes(event.key)) {
    // Enter must not submit the form, which would press its first verdict.
    event.preventDefault();
    card().focus({ preventScroll: true });
    if (event.key === "Enter") document.getElementById("save-comment")?.click();
    return;
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const inPanel = card().querySelector("#editor, #merge");
  if (key === "Escape" ? document.querySelector("details.menu[open]") : isTyping(event) || inPanel || !/^[a-z0-9?]$/.test(key)) return;
  // Holding a key down may move through cards, but not judge them unseen.
  if (event.repeat && (loading.size || !"jk".includes(key))) return;
  event.preventDefault();
  typedAhead.push(key);
  pressNext();
}, { capture: true });

const replacesCard = ({ target, elt }) => target === desk || target === card() || elt.id === "editor";

document.addEventListener("htmx:beforeRequest", (event) => {
  const { xhr } = event.detail;
  if (!replacesCard(event.detail)) return;
  if (loading.size) return event.preventDefault();
  loading.add(xhr);
  const shown = card().firstElementChild;
  const queueTop = desk.querySelector(".queue").scrollTop;
  xhr.addEventListener("loadend", () => {
    if (shown.isConnected) typedAhead = [];
    else settle(queueTop);
    loading.delete(xhr);
    pressNext();
  });
});

function settle(queueTop) {
  const queue = desk.querySelector(".queue");
  const current = queue.querySelector("[aria-current]");
  queue.scrollTop = queueTop;
  if (current) {
    const margin = 2 * current.offsetHeight;
    const lowest = current.offsetTop + current.offsetHeight + margin - queue.clientHeight;
    queue.scrollTop = Math.min(Math.max(queueTop, lowest), current.offsetTop - margin);
  }
  showDrafts();
  (card().querySelector("[name=values], [name=with]") ?? card()).focus({ preventScroll: true });
  if (card().getBoundingClientRect().top < 0) scrollTo(0, 0);
}

document.addEventListener("click", ({ target }) => {
  const opens = target.closest("[data-opens]")?.dataset.opens;
  if (opens) document.getElementById(opens).showModal();
  const tab = target.closest("#evidence-tabs button, [data-leaves-tabs]");
  if (!tab) return;
  for (const other of document.querySelectorAll("#evidence-tabs button")) other.ariaCurrent = other === tab ? "true" : null;
});

// A verdict is kept in the browser until the server has confirmed it, so even a reload cannot lose it.

const outbox = `verdict:${desk.dataset.user}:`;
const ownPath = location.pathname;
const failures = new Map();

// Sending the same verdict again would meet the same refusal.
const FINAL = [400, 404, 409];

function showUnsaved(key, reason, { final = false } = {}) {
  const { path, values, text } = JSON.parse(localStorage.getItem(key));
  const retry = () => htmx.ajax("POST", path, { source: desk, target: desk, values }).catch(() => {});
  failures.get(key)?.remove();
  const discard = () => localStorage.removeItem(key);
  if (final) discard();
  const actions = final ? {} : { Retry: retry, Discard: discard };
  failures.set(key, toast(`Your verdict on ${text} is not saved. ${reason}`, { level: "error", actions }));
}

desk.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig, elt } }) => {
  const address = new URL(requestConfig.path, location);
  if (!address.pathname.endsWith("/verdict/")) return;
  const key = outbox + address.searchParams.get("rule");
  const form = elt.closest("#verdict");
  if (form) {
    const values = Object.fromEntries(requestConfig.formData);
    localStorage.setItem(key, JSON.stringify({ path: requestConfig.path, values, text: form.dataset.text }));
    forgetComment(form);
  }
  xhr.reportsItself = true;
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 200) {
      localStorage.removeItem(key);
      failures.get(key)?.remove();
      // A retried verdict may be about another word, whose address the answer has put in the bar.
      if (!address.pathname.startsWith(ownPath)) location.reload();
    } else {
      showUnsaved(key, failureOf(xhr), { final: FINAL.includes(xhr.status) });
    }
  });
});

for (const key of Object.keys(localStorage)) if (key.startsWith(outbox)) showUnsaved(key, "");
settle(0);
