// Searching the frames as one types, and opening a large drawing at its own frame.

import { swapOrSay } from "./swap.js";

const PAUSE_MS = 150;
const form = document.querySelector("#frame-search");
let timer;

form?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const address = `/frames?${new URLSearchParams(new FormData(form))}`;
    history.replaceState(null, "", address);
    swapOrSay("found", address);
  }, PAUSE_MS);
});

const drawing = document.querySelector(".drawing");
if (drawing) {
  const [own, box] = [drawing.querySelector("[font-weight=bold]"), drawing].map((part) => part.getBoundingClientRect());
  drawing.scrollBy(own.x + own.width / 2 - box.x - box.width / 2, own.y - box.y - box.height / 3);
}
