// The keys of the page that checks automatic tags. Each control lists its own in `data-keys`.

import { isTyping } from "./app.js";

const card = document.getElementById("check");

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && card.contains(event.target)) card.focus();
  const pressesFocused = event.key === "Enter" && event.target.closest("a, button, summary");
  if (isTyping(event) || pressesFocused) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = [...card.querySelectorAll("[data-keys]")].find(({ dataset }) => dataset.keys.split(" ").includes(key));
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  // A key that is held down must not confirm sentences that nobody has read.
  else if (!event.repeat || control.hasAttribute("hx-get")) control.click();
});

card.addEventListener("htmx:afterSwap", () => card.focus());
