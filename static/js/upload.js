// The upload page: files dropped anywhere on it, a preview that follows the options, and ticks that edit the word list.

import { toast } from "./app.js";

const form = document.getElementById("upload");
const picker = document.getElementById("file");

function sendFiles() {
  const size = [...picker.files].reduce((total, file) => total + file.size, 0);
  if (size <= picker.dataset.limit) return form.requestSubmit();
  toast(`An upload may have at most ${picker.dataset.limit / 2 ** 20} MB. Zip the files, or send fewer.`, { level: "error" });
  picker.value = "";
}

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
  picker.files = event.dataTransfer.files;
  sendFiles();
});

// The server keeps what it has been sent, so later previews need only the options.
form.addEventListener("htmx:beforeSend", () => (picker.value = ""));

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
  if (target === picker) sendFiles();
  if (target.closest("[data-rereads]")) form.requestSubmit();
  if (target.dataset.word) {
    const others = typedWords().filter((word) => word !== target.dataset.word);
    form.elements.words.value = (target.checked ? [...others, target.dataset.word] : others).join(", ");
    wordsChanged();
  }
});
