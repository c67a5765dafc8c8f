// Adding and editing a fact.

import { get } from "./api.js";
import { decide } from "./decide.js";
import { Picker } from "./picker.js";

// Gives the fields for the dialog, and a function that reads them as the API's arguments.
async function factForm(fact) {
  const relations = await get("/api/relations");
  const fields = document.querySelector("#fact-form").content.cloneNode(true);
  const [relation, swap, start, end, ended] = ["relation", "swap", "start", "end", "ended"].map(
    (name) => fields.querySelector(`[name=${name}]`),
  );
  const [subject, object, at] = ["subject", "object", "at"].map((name) => new Picker(fields, name, { offersNew: true }));
  const period = fields.querySelector(".period");

  function fit() {
    const chosen = relations[relation.value];
    subject.allow(chosen.subject);
    object.allow(chosen.object);
    at.box.hidden = !chosen.object.includes("POST");
    period.hidden = start.disabled = end.disabled = chosen.object.join() === "DATE";
    ended.parentElement.hidden = !chosen.said && !chosen.covers_past;
  }

  for (const [name, { says }] of Object.entries(relations)) {
    relation.add(new Option(says.replace(/\{\w+\}/g, "…"), name));
  }
  relation.value = fact.relation ?? Object.keys(relations).find((name) => relations[name].subject.includes(fact.subject.type)) ?? relation.value;
  relation.onchange = fit;
  swap.onclick = () => {
    const [one, other] = [subject.entity, object.entity];
    subject.set(other);
    object.set(one);
  };
  at.allow(["ORG", "LOC"]);
  at.input.required = false;
  subject.set(fact.subject);
  object.set(fact.object);
  at.set(fact.at);
  [start.value, end.value, ended.checked] = [fact.start ?? "", fact.end ?? "", fact.ended];
  fit();

  const read = () => ({
    subject: subject.value(),
    relation: relation.value,
    object: object.value(),
    at: at.box.hidden ? "" : at.value(),
    ...(!period.hidden && {
      start: start.value,
      end: end.value,
      // Left as it was, it follows from the end's date.
      ...(!ended.parentElement.hidden && ended.checked !== Boolean(fact.ended) && { ended: ended.checked }),
    }),
  });
  return [fields, read];
}

export async function addFact(subject) {
  const [fields, read] = await factForm({ subject });
  return decide("add-fact", read, { title: "Add a fact", fields });
}

export async function editFact(id, text) {
  const [fields, read] = await factForm(await get("/api/fact", { id }));
  // Other ends make another fact, with a page of its own.
  const next = ({ fact }) => location.pathname.startsWith("/fact/") && `/fact/${fact}`;
  const options = { title: "Edit this fact", text, confirm: "Save", fields, next };
  return decide("edit-fact", () => ({ id, ...read() }), options);
}
