// A text from marked.html: choosing a target shows its roles in the sentence, and its card below.
// Each piece of the text carries its offsets in code points, as `data-from` and `data-to`.
// The root sends "choose", with the card or null as its `detail`.

const cards = (root) =>
  [...root.querySelectorAll(".frame-card")].sort((a, b) => a.dataset.number - b.dataset.number);
const isShown = (root, card) => root.dataset.shown === "all" || "news" in card.dataset;
const targetsOf = (root, card) => root.querySelectorAll(`[data-frames~="${card.dataset.number}"]`);
export const chosen = (root) => root.querySelector(".text .frame-card");

function cardsAt(root, piece) {
  const numbers = piece.dataset.frames.split(" ");
  return numbers
    .map((number) => root.querySelector(`.frame-card[data-number="${number}"]`))
    .filter((card) => isShown(root, card));
}

export function show(root, shown) {
  root.dataset.shown = shown;
  for (const button of root.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-pressed", button.dataset.show === shown);
  }
  if (chosen(root) && !isShown(root, chosen(root))) choose(root, null);
  for (const piece of root.querySelectorAll("[data-frames]")) {
    for (const name of ["role", "tabindex", "aria-expanded"]) piece.removeAttribute(name);
  }
  for (const card of cards(root).filter((own) => isShown(root, own))) {
    const [first] = targetsOf(root, card);
    // A target inside a name leaves Tab and clicks to the link, and is reached with the arrows.
    first?.setAttribute("tabindex", first.closest("a") ? -1 : 0);
    first?.setAttribute("role", "button");
    first?.setAttribute("aria-expanded", card === chosen(root));
  }
}

export function choose(root, card) {
  if (chosen(root)) root.querySelector(".frame-cards").append(chosen(root));
  for (const piece of root.querySelectorAll("[data-tone], .chosen")) {
    piece.classList.remove("chosen");
    delete piece.dataset.tone;
    delete piece.dataset.label;
    if (piece.ariaExpanded) piece.ariaExpanded = "false";
  }
  const targets = card ? targetsOf(root, card) : [];
  if (targets.length) {
    for (const piece of targets) piece.classList.add("chosen");
    targets[0].ariaExpanded = "true";
    const sentence = targets[0].closest(".sentence");
    markRoles(sentence, card);
    sentence.after(card);
    targets[0].focus({ preventScroll: true });
  }
  root.dispatchEvent(new CustomEvent("choose", { detail: card }));
  if (targets.length) for (const part of [card, targets[0]]) part.scrollIntoView({ block: "nearest" });
}

// The longest go first, so that a role inside another stays in sight.
function markRoles(sentence, card) {
  const roles = [...card.querySelectorAll("[data-span]")]
    .map((row) => ({ row, span: JSON.parse(row.dataset.span) }))
    .sort((a, b) => b.span[1] - b.span[0] - (a.span[1] - a.span[0]));
  for (const { row, span } of roles) {
    const pieces = [...sentence.querySelectorAll("[data-from]")].filter(
      ({ dataset }) => dataset.from >= span[0] && dataset.to <= span[1],
    );
    for (const piece of pieces) piece.dataset.tone = row.className.at(-1);
    const last = pieces.at(-1)?.dataset;
    if (last) last.label = [last.label, row.querySelector("dt").textContent].filter(Boolean).join(", ");
  }
}

// What the user has selected in the text, as {span, words} by code points, or null.
export function selected(root) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const points = [];
  for (const piece of root.querySelectorAll(".text [data-from]")) {
    const node = piece.firstChild;
    if (!node || !range.intersectsNode(node)) continue;
    // A range counts UTF-16 units, and spreading a string gives its code points.
    const before = node === range.startContainer ? node.data.slice(0, range.startOffset) : "";
    const upTo = node === range.endContainer ? node.data.slice(0, range.endOffset) : node.data;
    const own = [...upTo].map((text, index) => ({ text, at: Number(piece.dataset.from) + index }));
    points.push(...own.slice([...before].length));
  }
  const inked = points.filter(({ text }) => text.trim());
  if (!inked.length) return null;
  const words = points.map(({ text }) => text).join("").trim();
  return { span: [inked[0].at, inked.at(-1).at + 1], words };
}

// Several frames may share a word: choosing it again goes to the next, and then closes.
function toggle(root, piece) {
  const own = cardsAt(root, piece);
  if (own.length) choose(root, own[own.indexOf(chosen(root)) + 1] ?? null);
}

function step(root, piece, by) {
  const shown = cards(root).filter((card) => isShown(root, card));
  const own = cardsAt(root, piece);
  const next = shown[shown.indexOf(own.includes(chosen(root)) ? chosen(root) : own[0]) + by];
  if (next) choose(root, next);
}

function close(root) {
  const [first] = chosen(root) ? targetsOf(root, chosen(root)) : [];
  choose(root, null);
  first?.focus();
}

// Events are delegated, so `show` is all that a text needs if a script adds it later.
document.addEventListener("click", ({ target }) => {
  const root = target.closest(".marked");
  if (!root) return;
  if (target.closest("[data-show]")) show(root, target.closest("[data-show]").dataset.show);
  else if (target.closest(".frame-card [data-close]")) close(root);
  else if (target.dataset.frames && !target.closest("a") && !selected(root)) toggle(root, target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const root = target.closest(".marked");
  if (!root || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "Escape") close(root);
  else if (!target.dataset.frames) return;
  else if (key === "Enter" || key === " ") toggle(root, target);
  else if (key === "ArrowRight" || key === "ArrowLeft") step(root, target, key === "ArrowLeft" ? -1 : 1);
  else return;
  event.preventDefault();
});

for (const root of document.querySelectorAll(".marked")) show(root, root.dataset.shown);
