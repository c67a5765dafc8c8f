// What waits for review. It is asked for apart, since after a large build it takes a while.

import { get } from "./api.js";

const KINDS = { conflict: "Conflicts", merge: "Doubtful merges", harmful: "Harmful facts with one source" };

function line([kind, name], counts) {
  const item = document.createElement("li");
  item.append(
    Object.assign(document.createElement("a"), { href: `/review?kind=${kind}`, textContent: name }),
    Object.assign(document.createElement("span"), { textContent: (counts[kind] ?? 0).toLocaleString("en") }),
  );
  return item;
}

const waiting = document.querySelector("#waiting");
get("/api/review", { limit: 1 }).then(
  ({ counts }) => waiting.replaceChildren(...Object.entries(KINDS).map((kind) => line(kind, counts))),
  (error) => waiting.firstElementChild.append(` ${error.message}`),
);
