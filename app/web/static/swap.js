// Showing part of another page in place of the same part of this one, with no reload.
// The server has escaped every value in it.

import { NO_ANSWER } from "./api.js";
import { make } from "./dom.js";

const asking = new Map();

// Resolves to the new element, or to null if a later call for the same part has overtaken this one.
// `onPage` is given the rest of the page. The other options are those of `fetch`.
export async function swap(id, address, { onPage, ...options } = {}) {
  asking.get(id)?.abort();
  const { signal } = asking.set(id, new AbortController()).get(id);
  const old = document.getElementById(id);
  old.ariaBusy = "true";
  try {
    const response = await fetch(new URL(address, location.origin + location.pathname), { ...options, signal });
    const text = await response.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    const part = page.getElementById(id);
    if (!part) throw new Error(page.querySelector("main [role=alert]")?.textContent ?? text);
    old.replaceWith(part);
    onPage?.(page);
    return part;
  } catch (error) {
    if (signal.aborted) return null;
    old.ariaBusy = null;
    throw error instanceof TypeError ? new Error(NO_ANSWER) : error;
  }
}

// The same, but a failure takes the part's place.
export function swapOrSay(id, address, options) {
  return swap(id, address, options).catch(({ message }) => {
    document.getElementById(id).replaceChildren(make("p", { className: "notice bad", role: "alert" }, message));
    return null;
  });
}

export function submitOnCtrlEnter(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
