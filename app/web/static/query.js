// The SPARQL editor: line numbers, running without a reload, and going to an error's place.

import { make } from "./dom.js";
import { suggest } from "./finder.js";
import { submitOnCtrlEnter, swapOrSay } from "./swap.js";
import { toast } from "./toast.js";

const form = document.querySelector("#editor");
const text = form.elements.sparql;
const gutter = text.previousElementSibling;

function numberLines(wrong) {
  const line = (_, n) => make(n + 1 === wrong ? "mark" : "span", {}, n + 1);
  gutter.replaceChildren(...text.value.split("\n").map(line));
  gutter.scrollTop = text.scrollTop;
}

function showError() {
  const [line, column] = JSON.parse(document.querySelector("[data-place]")?.dataset.place ?? "[]");
  numberLines(line);
  if (!line) return;
  const lines = text.value.split("\n");
  // The column counts code points, and the box counts UTF-16 units.
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
  const at = before.join("\n").length;
  text.closest("details").open = true;
  text.setSelectionRange(at, at);
  text.focus();
  text.scrollTop = gutter.querySelector("mark")?.offsetTop - text.clientHeight / 2;
}

function suggestEntities() {
  for (const input of form.querySelectorAll(".finder input")) {
    suggest(input, (hit) => (input.value = `${hit.name} (${hit.id})`));
  }
}

// An edit may have declared other parameters.
function adoptParameters(page) {
  const [old, now] = [document, page].map((own) => own.querySelector("#parameters"));
  if (old.dataset.declared === now.dataset.declared) return;
  old.replaceWith(now);
  suggestEntities();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const address = `/query?${new URLSearchParams(new FormData(form))}`;
  const result = await swapOrSay("result", address, { onPage: adoptParameters });
  if (!result) return;
  if (result.dataset.address !== location.pathname + location.search) history.pushState(null, "", result.dataset.address);
  showError();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#share");
  // Browsers offer a clipboard only on loopback and over HTTPS. Elsewhere it is a plain link.
  if (!link || !navigator.clipboard) return;
  event.preventDefault();
  await navigator.clipboard.writeText(link.href).then(
    () => toast("The link is copied."),
    () => toast("The link is in the address bar: copy it from there."),
  );
});

addEventListener("popstate", () => location.hash || location.reload());
text.addEventListener("input", () => numberLines());
text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));
submitOnCtrlEnter(form);
suggestEntities();
showError();
const chosen = document.querySelector(".index [aria-current]");
chosen.closest("ul").scrollTo(chosen.offsetLeft - 48, chosen.offsetTop - innerHeight / 2);
