// What every page does: the search box, its shortcut, and decisions.

import "./decide.js";
import { suggest } from "./finder.js";

const search = document.querySelector("#search");
suggest(search, (hit) => location.assign(`/entity/${encodeURIComponent(hit.id)}`));

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select, dialog");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
  search.select();
});
