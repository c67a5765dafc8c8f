// A form's field that holds an entity, picked by search. Its markup is `picker` in reading.html.

import { suggest } from "./finder.js";

const KINDS = { PER: "person", ORG: "organisation", LOC: "place", POST: "post", PRIZE: "prize" };

export class Picker {
  /** What it may hold: types of entity, and DATE. */
  types = Object.keys(KINDS);
  entity = null;

  constructor(fields, name, { except, offersNew = false } = {}) {
    this.box = fields.querySelector(`[data-picks=${name}]`);
    this.input = this.box.querySelector("input");
    this.note = this.box.querySelector(":scope > small");
    const types = () => (this.#isDate() ? [] : this.types.filter((type) => type in KINDS));
    const newcomers = (name) =>
      types().map((type) => ({ id: `new:${type}:${name}`, name, type, description: `A new ${KINDS[type]} that no article names` }));
    suggest(this.input, (hit) => this.set(hit), { types, except, extras: offersNew ? newcomers : undefined, enterPicks: true });
    this.input.addEventListener("input", () => {
      this.entity = null;
      this.note.textContent = "";
    });
  }

  // A date has a name and no id.
  set(entity) {
    this.entity = entity?.id ? entity : null;
    this.input.value = entity?.name ?? "";
    this.note.textContent = entity?.description ?? "";
  }

  allow(types) {
    this.types = types;
    const names = types.map((type) => (type === "DATE" ? "a date such as 2021-03-02" : KINDS[type]));
    this.input.placeholder = names.join(" or ").replace(/^./, (first) => first.toUpperCase());
  }

  // A name is never sent as it was typed, since it could be taken for a namesake's.
  value() {
    const typed = this.input.value.trim();
    if (this.entity) return this.entity.id;
    if (!typed || this.#isDate()) return typed;
    this.input.focus();
    throw new Error(`Pick “${typed}” from the list under it.`);
  }

  #isDate() {
    return this.types.includes("DATE") && (this.types.length === 1 || /^\s*\d/.test(this.input.value));
  }
}
