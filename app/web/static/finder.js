// A box that suggests entities as one types. Its markup is `finder` in parts.html.

import { get } from "./api.js";
import { make } from "./dom.js";

const PAUSE_MS = 80;
const SHOWN = 8;

function option(hit, id) {
  const { name, matched = name, articles, description } = hit;
  return make(
    "li",
    { id, role: "option", ariaSelected: "false" },
    make("b", {}, name),
    make("small", {}, articles ? `${articles.toLocaleString("en")} article${articles === 1 ? "" : "s"}` : ""),
    make("small", {}, matched === name ? description : `${description} · also called ${matched}`),
  );
}

async function search(text, types, except, signal) {
  if (types?.length === 0) return [];
  const type = types?.length === 1 ? types[0] : null;
  const hits = await get("/api/search", { text, type, limit: types ? 3 * SHOWN : SHOWN }, { signal });
  return hits.filter((hit) => hit.id !== except && (types?.includes(hit.type) ?? true)).slice(0, SHOWN);
}

// `types()` are the types that may be offered, `except` is an id that may not, and `extras(text)`
// are offered last. With `enterPicks`, the first hit is ready to be taken by Enter.
export function suggest(input, onPick, { types, except, extras = () => [], enterPicks = false } = {}) {
  const list = input.nextElementSibling;
  let hits = [], active = -1, timer, asking;

  function activate(index) {
    active = index;
    hits.forEach((_, n) => (list.children[n].ariaSelected = String(n === index)));
    const item = hits[index] && list.children[index];
    if (item) input.setAttribute("aria-activedescendant", item.id);
    else input.removeAttribute("aria-activedescendant");
    item?.scrollIntoView({ block: "nearest" });
  }

  function show(found, note = "") {
    hits = found;
    list.replaceChildren(...hits.map((hit, n) => option(hit, `${list.id}-${n}`)));
    if (note) list.append(make("li", { className: "muted", role: "status" }, note));
    list.hidden = !list.children.length;
    input.ariaExpanded = String(!list.hidden);
    activate(enterPicks && hits[0]?.matched ? 0 : -1);
  }

  // An answer to what was typed before must neither be shown nor be taken.
  function abandon() {
    clearTimeout(timer);
    asking?.abort();
    activate(-1);
  }

  function close() {
    abandon();
    show([]);
  }

  async function ask() {
    abandon();
    const text = input.value.trim();
    if (!text) return close();
    const { signal } = (asking = new AbortController());
    try {
      const found = [...(await search(text, types?.(), except, signal)), ...extras(text)];
      const note = found.length || types?.().length === 0 ? "" : "No entity has such a name.";
      if (!signal.aborted) show(found, note);
    } catch (error) {
      if (!signal.aborted) show([], error.message);
    }
  }

  function pick(index) {
    const hit = hits[index];
    close();
    onPick(hit);
  }

  input.addEventListener("input", () => {
    abandon();
    timer = setTimeout(ask, PAUSE_MS);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    // While a Korean syllable is being composed, the keys belong to the input method.
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) ask();
    else if (step) activate(((active + 1 + step + hits.length + 1) % (hits.length + 1)) - 1);
    else if (event.key === "Enter" && active >= 0) pick(active);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    const index = [...list.children].indexOf(target.closest("[role=option]"));
    if (index >= 0) pick(index);
  });
}
