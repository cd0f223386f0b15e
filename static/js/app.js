// What every page shares: the dialog, toasts, menus and a few declarative behaviours.

const dialog = document.getElementById("dialog");
const toasts = document.getElementById("toasts");

// Shows a message, with buttons from `actions` ({label: callback}). Errors stay until dismissed. Returns the element.
export function toast(text, { level = "info", actions = {} } = {}) {
  const notice = Object.assign(document.createElement("div"), { className: `notice ${level}` });
  notice.append(Object.assign(document.createElement("span"), { textContent: text }));
  const stays = level === "error";
  for (const [label, act] of Object.entries(stays && !Object.keys(actions).length ? { Dismiss() {} } : actions)) {
    const button = Object.assign(document.createElement("button"), { className: "small", textContent: label });
    button.addEventListener("click", () => {
      notice.remove();
      act();
    });
    notice.append(button);
  }
  toasts.querySelectorAll(".notice:not(.error)").forEach((old) => old.remove());
  toasts.append(notice);
  // Showing it again lifts it above an open dialog.
  toasts.togglePopover(false);
  toasts.togglePopover(true);
  if (!stays) setTimeout(() => notice.remove(), 5000);
  return notice;
}

// Whether a key press is meant for a form control or the browser, and so is no shortcut.
export function isTyping(event) {
  const field = event.target.closest("textarea, select, input:not([type=checkbox], [type=radio])");
  return Boolean(field) || event.ctrlKey || event.metaKey || event.altKey;
}

export const csrfHeaders = JSON.parse(document.body.getAttribute("hx-headers"));

document.addEventListener("htmx:afterSwap", ({ detail }) => detail.target === dialog && !dialog.open && dialog.showModal());
document.addEventListener("toast", (event) => toast(event.detail.value));
document.addEventListener("close-dialog", () => dialog.close());

// Why a request failed, in words for the user.
export function failureOf(xhr) {
  if (!xhr.status) return "The server cannot be reached.";
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  return explained ? xhr.responseText : `The server answered ${xhr.status} ${xhr.statusText}.`;
}

let requestFailure;
function showFailure(text) {
  requestFailure?.remove();
  requestFailure = toast(text, { level: "error" });
}
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail: { xhr } }) => xhr.reportsItself || showFailure(failureOf(xhr)));
}
document.addEventListener("htmx:afterOnLoad", ({ detail }) => detail.successful && detail.requestConfig.verb !== "get" && requestFailure?.remove());

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.closest("[data-back]")) history.back();
  const source = target.closest("[data-copy]")?.dataset.copy;
  if (source) {
    const element = document.querySelector(source);
    getSelection().selectAllChildren(element);
    await navigator.clipboard?.writeText(element.value ?? element.textContent);
    if (navigator.clipboard) toast("Copied.");
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = false;
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-autosubmit]")) target.form.requestSubmit();
  if (target.dataset.ticks) for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
