// The review queue from the keyboard. One item is shown at a time. After each decision the queue is
// read again, since settling one item may settle or raise others.

import { decide } from "./decide.js";
import { swap } from "./swap.js";
import { toast } from "./toast.js";

const SKIPPED = "framekb.skipped";
const skipped = new Set(JSON.parse(sessionStorage.getItem(SKIPPED)));
const made = [];
let current = null;
// While something is under way no key acts: it would be about an item not yet seen.
let waiting = false;

const queue = () => document.querySelector("#queue");
const number = (name) => Number(queue().dataset[name]);
const ids = () => [...queue().querySelectorAll(".item")].map((item) => item.id);
const item = () => document.getElementById(current);
const hasMore = () => number("offset") + number("limit") < number("total");

function addressOf(offset) {
  const query = new URLSearchParams(location.search);
  if (offset) query.set("offset", offset);
  else query.delete("offset");
  return query.size ? `/review?${query}` : "/review";
}

function select(id) {
  current = id ?? null;
  const hadFocus = document.activeElement === document.body || document.activeElement.closest("#queue");
  for (const own of queue().querySelectorAll(".item")) own.hidden = own.id !== id;
  for (const link of queue().querySelectorAll(".index a")) {
    link.ariaCurrent = link.hash === `#${id}` ? "true" : null;
    link.classList.toggle("skipped", skipped.has(link.hash.slice(1)));
    // To scroll it into view would move the page too.
    const list = link.closest("ol");
    if (link.ariaCurrent) list.scrollTop = link.offsetTop - list.clientHeight / 3;
  }
  // The id alone would make the browser scroll to it.
  history.replaceState(null, "", addressOf(number("offset")) + (id ? `#at=${id}` : ""));
  if (hadFocus) item()?.focus({ preventScroll: true });
  if (item()?.getBoundingClientRect().top < 0) item().scrollIntoView();
}

async function exclusively(work) {
  if (waiting) return;
  waiting = true;
  try {
    await work();
  } catch (error) {
    toast(error.message, { bad: true });
  } finally {
    waiting = false;
  }
}

// `pick` chooses among the ids of the page at `offset`.
async function load(offset, pick) {
  if (!(await swap("queue", addressOf(offset)))) return;
  if (!ids().length && offset) return load(Math.max(0, offset - number("limit")), (own) => own.at(-1));
  select(pick(ids()));
}

const fresh = (own) => own.find((id) => !skipped.has(id));

async function step(by) {
  const next = ids()[ids().indexOf(current) + by];
  if (next) select(next);
  else if (by > 0 && hasMore()) await load(number("offset") + number("limit"), (own) => own[0]);
  else if (by < 0 && number("offset")) await load(Math.max(0, number("offset") - number("limit")), (own) => own.at(-1));
  else if (current) toast(by > 0 ? "This is the last item." : "This is the first item.");
}

async function skip() {
  if (!current) return;
  sessionStorage.setItem(SKIPPED, JSON.stringify([...skipped.add(current)]));
  const next = fresh(ids().slice(ids().indexOf(current)));
  if (next) return select(next);
  if (hasMore()) return load(number("offset") + number("limit"), (own) => fresh(own) ?? own[0]);
  select(current);
  toast("Nothing after this is left to look at.");
}

async function settle(button, withReason) {
  const { action, label, arguments: given } = button.dataset;
  const entry = { item: current, offset: number("offset") };
  const [before, after] = [ids().slice(0, ids().indexOf(current) + 1), ids().slice(ids().indexOf(current) + 1)];
  const answer = await decide(action, JSON.parse(given), {
    ask: withReason,
    reload: false,
    title: label,
    confirm: "Decide",
    text: [...item().querySelectorAll(".says")].map((side) => side.textContent).join(" · "),
    onUndo: () => restore(entry),
  });
  if (answer) made.push(Object.assign(entry, { decision: answer.id }));
  // After a failure too: another editor may have settled the item.
  await load(entry.offset, (own) => {
    if (!answer && own.includes(entry.item)) return entry.item;
    const following = [...after.filter((id) => own.includes(id)), ...own.filter((id) => !before.includes(id))];
    return fresh(following) ?? fresh(own) ?? own[0];
  });
}

async function undo() {
  const entry = made.at(-1);
  if (!entry) return toast("Nothing has been decided on this page. Earlier decisions are under Decisions.");
  await decide("undo", { decision: entry.decision }, { ask: false, reload: false });
  await restore(entry);
}

async function restore(entry) {
  made.splice(made.indexOf(entry), 1);
  await load(entry.offset, (own) => (own.includes(entry.item) ? entry.item : own[0]));
}

const COMMANDS = {
  next: () => step(1),
  previous: () => step(-1),
  skip,
  undo,
  open: () => item() && window.open(item().querySelector(".sides a").href),
  help: () => document.querySelector("#keys").showModal(),
};
const KEYS = { j: "next", k: "previous", s: "skip", u: "undo", o: "open", "?": "help" };

// Shift changes what a digit's key types, and so do Czech and Korean layouts: those go by their place.
function keyOf({ key, code }) {
  if (/^[a-z?]$/i.test(key)) return key.toLowerCase();
  return code.match(/^(?:Digit|Key)(.)$/)?.[1].toLowerCase() ?? key;
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  if (isTyping || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const button = [...(item()?.querySelectorAll("[data-key]") ?? [])].find((own) => own.dataset.key === key);
  if (!button && !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (event.repeat && key !== "j" && key !== "k") return;
  exclusively(button ? () => settle(button, event.shiftKey) : COMMANDS[KEYS[key]]);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action], [data-command]");
  const link = event.target.closest(".index a");
  if (button) exclusively(COMMANDS[button.dataset.command] ?? (() => settle(button, event.shiftKey)));
  if (!link) return;
  event.preventDefault();
  exclusively(() => select(link.hash.slice(1)));
});

select(ids().find((id) => location.hash === `#at=${id}`) ?? fresh(ids()) ?? ids()[0]);
