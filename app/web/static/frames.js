// Searching the frames as one types.

import { swapOrSay } from "./swap.js";

const PAUSE_MS = 150;
const form = document.querySelector("#frame-search");
let timer;

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const address = `/frames?${new URLSearchParams(new FormData(form))}`;
    history.replaceState(null, "", address);
    swapOrSay("found", address);
  }, PAUSE_MS);
});
