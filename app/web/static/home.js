// What waits for review. It is asked for apart, since after a large build it takes a while.

import { get } from "./api.js";
import { make } from "./dom.js";

const KINDS = { conflict: "Conflicts", merge: "Doubtful merges", harmful: "Harmful facts with one source" };

function line([kind, name], counts) {
  const count = make("span", {}, counts[kind].toLocaleString("en"));
  return make("li", {}, make("a", { href: `/review?kind=${kind}` }, name), count);
}

const waiting = document.querySelector("#waiting");
get("/api/review", { limit: 1 }).then(
  ({ counts }) => waiting.replaceChildren(...Object.entries(KINDS).map((kind) => line(kind, counts))),
  (error) => waiting.firstElementChild.append(` ${error.message}`),
);
