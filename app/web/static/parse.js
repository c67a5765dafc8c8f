// The text is posted, so that an unpublished story is in no address, history or log.

import { show } from "./marked.js";
import { submitOnCtrlEnter, swapOrSay } from "./swap.js";

const form = document.querySelector("#paste");
submitOnCtrlEnter(form);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify(Object.fromEntries(new FormData(form)));
  const headers = { "Content-Type": "application/json" };
  const marked = (await swapOrSay("result", "/parse", { method: "POST", headers, body }))?.querySelector(".marked");
  if (marked) show(marked, marked.dataset.shown);
});
