// One message at a time at the foot of the page.

import { make } from "./dom.js";

const KEPT = "framekb.toast";

// With `onUndo` it has an Undo button. It stays until it is dismissed or replaced.
export function toast(message, { bad = false, onUndo } = {}) {
  const box = make("div", { className: `toast${bad ? " bad" : ""}` }, make("span", {}, message));
  if (onUndo) box.append(make("button", { onclick: onUndo }, "Undo"));
  box.append(make("button", { onclick: () => box.remove(), className: "quiet", ariaLabel: "Dismiss" }, "✕"));
  document.querySelector(".toasts").replaceChildren(box);
}

export function keepForNextPage(news) {
  sessionStorage.setItem(KEPT, JSON.stringify(news));
}

export function takeKept() {
  const news = JSON.parse(sessionStorage.getItem(KEPT));
  sessionStorage.removeItem(KEPT);
  return news;
}
