// Correcting an article: its frames, its roles, and retracting it.

import { decide } from "./decide.js";
import { make } from "./dom.js";
import { choose, chosen, selected, show } from "./marked.js";

const story = document.querySelector(".story");
const article = JSON.parse(story.dataset.article);
const root = story.querySelector(".marked");
const bar = document.querySelector("#selection");
const ROLES = JSON.parse(document.querySelector("#role-field").dataset.roles);
const KEPT = "framekb.fixed";
const OUTCOMES = {
  gone: "Gone", elsewhere: "Still in the graph, on other evidence", added: "Added", standing: "Still given",
};

const spaced = (name) => name.replaceAll("_", " ");
const copy = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// Words that are left as they were selected go by their offsets, since they may occur twice.
function wordsField(given) {
  const field = copy("words-field");
  const input = field.querySelector("input");
  const words = (input.value = given?.words.replace(/\s+/g, " ") ?? "");
  const offsets = () => input.value.match(/^(\d+):(\d+)$/)?.slice(1).map(Number);
  return [field, () => (input.value === words ? given.span : (offsets() ?? input.value))];
}

function roleField(frame, current = "") {
  const field = copy("role-field");
  const [core, other] = field.querySelectorAll("optgroup");
  for (const [name, isCore] of ROLES[frame] ?? []) (isCore ? core : other).append(new Option(spaced(name), name));
  field.querySelector("select").value = current;
  return field;
}

// The page is loaded again, and then shows the same frame with what became of the facts.
function fix(method, body, options) {
  let target;
  const whole = (form) => {
    const given = { article, ...body(form.elements) };
    target = given.target;
    return given;
  };
  const next = (answer) => {
    const at = typeof target === "string" ? null : target.flat()[0];
    sessionStorage.setItem(KEPT, JSON.stringify({ article, at, answer, shown: root.dataset.shown }));
  };
  return decide(method, whole, { confirm: "Save", ...options, next });
}

const ACTIONS = {
  "add-frame"({ selection }) {
    const [field, words] = wordsField(selection);
    const body = ({ frame }) => ({ target: words(), frame: frame.value });
    fix("fix-frame", body, { title: "Add a frame", fields: [field, copy("frame-field")] });
  },
  "change-frame"({ target, about }) {
    const body = ({ frame }) => ({ target, frame: frame.value });
    fix("fix-frame", body, { title: "Change the frame", text: about, fields: copy("frame-field") });
  },
  confirm({ target, frame, about }) {
    const options = { title: "Confirm the frame and its roles", text: about, confirm: "Confirm" };
    fix("fix-frame", () => ({ target, frame, with_roles: true }), options);
  },
  "remove-frame"({ target, about }) {
    const options = { title: "Remove the frame", text: about, confirm: "Remove", danger: true };
    fix("fix-frame", () => ({ target, frame: null }), options);
  },
  "set-role"({ target, frame, about, selection, row }) {
    const [field, words] = wordsField(selection ?? (row && { span: JSON.parse(row.span), words: row.words }));
    const body = ({ role }) => ({ target, role: role.value, span: words() });
    fix("fix-role", body, { title: "Set a role", text: about, fields: [roleField(frame, row?.role), field] });
  },
  "remove-role"({ target, about, row }) {
    const options = { title: `Remove the role ${spaced(row.role)}`, text: about, confirm: "Remove", danger: true };
    fix("fix-role", () => ({ target, role: row.role, span: null }), options);
  },
  async retract() {
    const text = "Facts that rest on it alone will go, and the same text will stay out of later builds.";
    const options = { title: "Retract this article", text, danger: true, reload: false };
    const done = await decide("retract", { articles: [article] }, options);
    if (done) showRetraction(done);
  },
};

function showRetraction({ gone, weakened, claims_gone: claims }) {
  document.body.classList.add("retracted");
  const ids = new Set([...gone, ...claims].map(({ id }) => id));
  for (const item of story.querySelectorAll("[data-said]")) {
    const isGone = ids.has(item.dataset.said);
    item.classList.toggle("gone", isGone);
    const badge = make("span", { className: `badge ${isGone ? "bad" : "warn"}` }, isGone ? "Gone" : "Less evidence");
    item.querySelector(".meta").replaceChildren(badge);
  }
  const counts = `Facts gone: ${gone.length}. Facts with less evidence: ${weakened.length}. Claims gone: ${claims.length}.`;
  root.before(make("p", { className: "notice bad outcome" }, `This article is retracted. ${counts}`));
}

function showOutcome({ at, answer, shown }) {
  const pieces = [...root.querySelectorAll("[data-from]")];
  const piece = at === null ? null : pieces.find(({ dataset }) => at < dataset.to);
  const card = root.querySelector(`.frame-card[data-number="${piece?.dataset.frames?.split(" ")[0]}"]`);
  show(root, card && !("news" in card.dataset) ? "all" : shown);
  choose(root, card);
  const lines = Object.entries(OUTCOMES).flatMap(([kind, label]) =>
    answer[kind].map(({ id, text }) => {
      const said = kind === "gone" ? text : make("a", { href: `/fact/${id}` }, text);
      return make("p", {}, make("b", {}, `${label}: `), said);
    }),
  );
  const note = make("div", { className: "notice outcome", lang: "en", role: "status" }, ...lines);
  if (!lines.length) note.append(make("p", {}, "The sentence gives no fact."));
  (card ?? piece?.closest(".sentence") ?? root.querySelector(".marked-bar")).after(note);
  note.scrollIntoView({ block: "nearest" });
  root.addEventListener("choose", () => note.remove(), { once: true });
}

function offerForSelection() {
  const [selection, card] = [selected(root), chosen(root)];
  bar.hidden = !selection;
  if (!selection) return;
  bar.querySelector("q").textContent = selection.words;
  const button = bar.querySelector("[data-do=set-role]");
  button.hidden = !card?.previousElementSibling.contains(getSelection().anchorNode);
  if (card) button.textContent = `Make them a role of ${spaced(card.dataset.frame)}`;
}

root.addEventListener("choose", ({ detail: card }) => {
  offerForSelection();
  if (!card || card.querySelector("footer")) return;
  for (const row of card.querySelectorAll("[data-role]")) row.append(copy("role-actions"));
  card.append(copy("frame-actions"));
});
document.addEventListener("selectionchange", offerForSelection);
// Pressing a button would drop the selection that it is to act on.
document.addEventListener("mousedown", (event) => event.target.closest("[data-do]") && event.preventDefault());
document.addEventListener("click", ({ target: pressed }) => {
  const action = ACTIONS[pressed.closest("[data-do]")?.dataset.do];
  const card = chosen(root)?.dataset;
  action?.({
    ...(card && { target: JSON.parse(card.target), frame: card.frame, about: `“${card.words}”: ${spaced(card.frame)}` }),
    selection: selected(root),
    row: pressed.closest("[data-role]")?.dataset,
  });
});

const kept = JSON.parse(sessionStorage.getItem(KEPT));
sessionStorage.removeItem(KEPT);
if (kept?.article === article) showOutcome(kept);
