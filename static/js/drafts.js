// What is typed but not yet saved, a comment or a rule, survives moving to another card and reloading.

const desk = document.getElementById("desk");
const ROW_FIELDS = ["feature", "op", "values"];
const OTHER_FIELDS = ["typed_in", "notation", "sense", "verdict"];

// `element` names its rule in `data-rule`. A card and its editor share one comment.
const keyOf = (kind, element) => `${kind}:${desk.dataset.user}:${element.dataset.rule}`;

export const forgetComment = (form) => sessionStorage.removeItem(keyOf("comment", form));

function showComment(form, text) {
  form.comment.value = text;
  document.getElementById("save-comment")?.removeAttribute("hidden");
}

function keepRule(editor) {
  const fields = new FormData(editor);
  const draft = Object.fromEntries([...ROW_FIELDS, ...OTHER_FIELDS].map((name) => [name, fields.getAll(name)]));
  sessionStorage.setItem(keyOf("rule", editor), JSON.stringify(draft));
}

// A menu may have lost the value since, as when a sense is renamed. The preview then says what became of it.
function fill(control, value = "") {
  if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
  control.value = value;
}

function showRule(editor, draft) {
  const blank = document.getElementById("new-condition").content;
  const rows = draft.feature.map((_, at) => {
    const row = blank.cloneNode(true);
    for (const name of ROW_FIELDS) fill(row.querySelector(`[name=${name}]`), draft[name][at]);
    return row;
  });
  editor.querySelector(".conditions").replaceChildren(...rows);
  for (const name of OTHER_FIELDS) fill(editor.elements[name], draft[name][0]);
  htmx.trigger(editor, "edited");
}

// Fills in the card or editor that has just arrived, and marks the buttons that lead to a draft.
export function showDrafts() {
  const form = desk.querySelector("#verdict, #editor");
  const comment = form && sessionStorage.getItem(keyOf("comment", form));
  if (comment !== null) showComment(form, comment);
  const rule = form?.id === "editor" && sessionStorage.getItem(keyOf("rule", form));
  if (rule) showRule(form, JSON.parse(rule));
  for (const button of document.querySelectorAll("button[data-rule]")) {
    const waits = keyOf("rule", button) in sessionStorage;
    button.querySelector(".badge").hidden = !waits;
    if (waits) button.hidden = button.disabled = false;
  }
}

desk.addEventListener("edited", ({ target }) => keepRule(target));

desk.addEventListener("input", ({ target }) => {
  if (target.matches("#editor [name=verdict]")) keepRule(target.form);
  if (target.name !== "comment") return;
  sessionStorage.setItem(keyOf("comment", target.form), target.value);
  showComment(target.form, target.value);
});

// Only Cancel and a Save that succeeds lead from the editor back to the desk.
desk.addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap, requestConfig } }) => {
  const editor = target === desk && shouldSwap && requestConfig.elt.closest("#editor");
  if (!editor) return;
  sessionStorage.removeItem(keyOf("rule", editor));
  const staysOnCard = requestConfig.verb === "get" && !editor.dataset.rule.startsWith("new");
  if (!staysOnCard) forgetComment(editor);
});
