// The upload page: files dropped anywhere on it, a preview that follows the options, and ticks that edit the word list.

import { toast } from "./app.js";

const form = document.getElementById("upload");
const picker = document.getElementById("file");

// Files that the preview does not list yet, and whether the form has changed since the request under way left.
let unsent = [];
let outdated = false;

function send(files) {
  if (files.reduce((total, file) => total + file.size, 0) > picker.dataset.limit) {
    toast(`An upload may have at most ${picker.dataset.limit / 2 ** 20} MB. Zip the files, or send fewer.`, { level: "error" });
    return;
  }
  unsent = [...unsent.filter((old) => !files.some((file) => file.name === old.name)), ...files];
  form.requestSubmit();
}

form.addEventListener("submit", () => (outdated = true), { capture: true });
form.addEventListener("htmx:configRequest", ({ detail }) => {
  outdated = false;
  for (const file of unsent) detail.formData.append("file", file);
});
// An outdated answer would put the options back as they were. The request that waits behind it brings a fresh one.
form.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (outdated) detail.shouldSwap = false;
  else unsent = [];
});
form.addEventListener("htmx:sendError", () => (unsent = []));

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    toast("A folder cannot be sent. Zip it, or drop the files that are in it.", { level: "error" });
    return;
  }
  send([...event.dataTransfer.files]);
});

const typedWords = () => form.elements.words.value.split(/[,;，、]/).map((word) => word.trim()).filter(Boolean);

function showTicks() {
  const typed = new Set(form.elements.words ? typedWords() : []);
  for (const tick of form.querySelectorAll("[data-word]")) tick.checked = typed.has(tick.dataset.word);
}

// Reading a large corpus again takes seconds, so a choice of words waits for a button.
function wordsChanged() {
  showTicks();
  document.getElementById("import").textContent = typedWords().length ? "Import the chosen words" : "Import all words";
}

form.addEventListener("htmx:afterSwap", showTicks);
form.addEventListener("input", ({ target }) => target.name === "words" && wordsChanged());
form.addEventListener("change", ({ target }) => {
  if (target === picker) {
    send([...picker.files]);
    picker.value = "";
  }
  if (target.closest("[data-rereads]")) form.requestSubmit();
  if (target.dataset.word) {
    const others = typedWords().filter((word) => word !== target.dataset.word);
    form.elements.words.value = (target.checked ? [...others, target.dataset.word] : others).join(", ");
    wordsChanged();
  }
});
