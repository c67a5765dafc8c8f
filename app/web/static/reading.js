// The controls of a profile and of a fact's page: each `data-form` names one of FORMS.

import { decide } from "./decide.js";
import { addFact, editFact } from "./fact-form.js";
import { Picker } from "./picker.js";
import { toast } from "./toast.js";

const entity = JSON.parse(document.querySelector("[data-entity]")?.dataset.entity ?? "null");
const fieldsOf = (name) => document.querySelector(`#${name}-form`).content.cloneNode(true);
const ticked = () => [...document.querySelectorAll("[name=article]:checked")].map((box) => box.value);

function withInput(name, value) {
  const fields = fieldsOf(name);
  const input = Object.assign(fields.querySelector("input"), { value });
  return [fields, () => input.value.trim()];
}

const FORMS = {
  print: () => print(),
  add: () => addFact(entity),
  edit: ({ fact, text }) => editFact(fact, text),
  merge() {
    const fields = fieldsOf("merge");
    const other = new Picker(fields, "other", { except: entity.id });
    const options = { title: "Merge two entities", text: entity.name, fields };
    return decide("merge", () => ({ one: entity.id, other: other.value() }), options);
  },
  split() {
    const articles = ticked();
    const which = articles.length === 1 ? "this article" : `these ${articles.length} articles`;
    const text = `The ${entity.name} of ${which} is another one, and gets a profile of its own.`;
    return decide("split", { entity: entity.id, articles }, { title: "Split this entity", text });
  },
  rename() {
    const [fields, read] = withInput("rename", entity.name);
    return decide("rename", () => ({ entity: entity.id, name: read() }), { title: "Rename this entity", fields });
  },
  link({ link }) {
    const [fields, read] = withInput("link", link);
    const options = { title: "Set or clear the link", text: entity.name, confirm: "Save", fields };
    return decide("set-link", () => ({ entity: entity.id, link: read() || null }), options);
  },
};

document.addEventListener("click", async ({ target }) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !target.closest(".menu summary")) close(menu, menu.contains(target));
  const data = target.closest("[data-form]")?.dataset;
  try {
    if (data) await FORMS[data.form](data);
  } catch (error) {
    toast(error.message, { bad: true });
  }
}, { capture: true });

// The dialog gives the focus back to what had it, which a closed menu's button cannot take.
function close(menu, refocus) {
  menu.open = false;
  if (refocus) menu.querySelector("summary").focus();
}

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && key === "Escape") close(menu, true);
});

const split = document.querySelector("[data-form=split]");
if (split) {
  const offerSplit = () => (split.disabled = !ticked().length);
  document.addEventListener("change", offerSplit);
  offerSplit(); // A box may have been ticked before this script came.
}
