// The rule editor: keeps its rows and its notation in step, and completes values.

const editor = () => document.getElementById("editor");

function edited(part) {
  editor().typed_in.value = part;
  htmx.trigger(editor(), "edited");
}

let completing;
async function complete(box) {
  const query = new URLSearchParams({ tested: box.parentElement.querySelector("[name=feature]").value, values: box.value });
  const request = (completing = fetch(`${editor().dataset.values}?${query}`).then((answer) => (answer.ok ? answer.text() : ""), () => ""));
  const options = await request;
  const list = document.getElementById("completions");
  if (request === completing && list) list.innerHTML = options;
}

document.addEventListener("input", ({ target }) => {
  const part = target.closest("#editor [data-part]");
  if (part) edited(part.dataset.part);
});

for (const name of ["focusin", "input"]) {
  document.addEventListener(name, ({ target }) => target.matches("#editor [name=values]") && complete(target));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#editor button");
  if (!button) return;
  if ("add" in button.dataset) {
    const rows = editor().querySelector(".conditions");
    rows.append(document.getElementById("new-condition").content.cloneNode(true));
    rows.lastElementChild.querySelector("select").focus();
  } else if ("remove" in button.dataset) {
    button.closest("li").remove();
    editor().querySelector("[data-add]").focus();
    edited("rows");
  } else if ("suggestion" in button.dataset) {
    editor().notation.value = button.dataset.suggestion;
    editor().notation.focus();
    edited("notation");
  }
});

// A feature with a set of values reads "include" where others read "is".
document.addEventListener("edited", ({ target }) => {
  for (const row of target.querySelectorAll(".condition")) {
    const verbs = row.querySelector("[name=feature]").selectedOptions[0].dataset.verbs?.split(",");
    verbs?.forEach((verb, at) => (row.querySelector("[name=op]").options[at].text = verb));
  }
});

// An answer updates only the part that the user is not typing in.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.id === "rows" && editor().typed_in.value !== "notation") detail.shouldSwap = false;
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  const answer = target.id === "preview" && target.querySelector("[data-notation]")?.dataset;
  if (!answer) return;
  document.getElementById("save-rule").textContent = answer.saveLabel;
  if (answer.notation && editor().typed_in.value === "rows") editor().notation.value = answer.notation;
});
