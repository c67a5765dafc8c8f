// The JSON API. A path is whole, as in get("/api/search", {text: "Nora"}).
// A failure throws an Error with the server's message, its `status` and any `candidates`.

async function answer(path, options) {
  let response;
  try {
    response = await fetch(new URL(path, location.origin), options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The desk does not answer. Is framekb serve still running?");
  }
  if (response.ok) return response.json();
  const { error, candidates = [] } = await response.json().catch(() => ({}));
  const message = error ?? `${response.status} ${response.statusText}`;
  throw Object.assign(new Error(message), { status: response.status, candidates });
}

// A list repeats its parameter, and null or undefined leaves it out.
export function get(path, params = {}, { signal } = {}) {
  const query = new URLSearchParams();
  for (const [name, given] of Object.entries(params)) {
    for (const value of [given ?? []].flat()) query.append(name, value);
  }
  return answer(query.size ? `${path}?${query}` : path, { signal });
}

export function post(path, body = {}, { signal } = {}) {
  const headers = { "Content-Type": "application/json" };
  return answer(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}
