// One message at a time at the foot of the page.

const KEPT = "framekb.toast";

function button(label, onclick, className = "") {
  return Object.assign(document.createElement("button"), { textContent: label, onclick, className });
}

// With `onUndo` it has an Undo button. It stays until it is dismissed or replaced.
export function toast(message, { bad = false, onUndo } = {}) {
  const box = Object.assign(document.createElement("div"), { className: `toast${bad ? " bad" : ""}` });
  box.append(Object.assign(document.createElement("span"), { textContent: message }));
  if (onUndo) box.append(button("Undo", onUndo));
  const dismiss = button("✕", () => box.remove(), "quiet");
  dismiss.ariaLabel = "Dismiss";
  box.append(dismiss);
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
