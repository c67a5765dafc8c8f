// The JSON API. A path is whole, as in get("/api/search", {text: "Nora"}).
// A failure throws an Error with the server's message.

export const NO_ANSWER = "The desk does not answer. Is framekb serve still running?";

async function answer(path, options) {
  let response;
  try {
    response = await fetch(new URL(path, location.origin), options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(NO_ANSWER);
  }
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `${response.status} ${response.statusText}`);
}

// A parameter that is null is left out.
export function get(path, params = {}, { signal } = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value !== null));
  return answer(query.size ? `${path}?${query}` : path, { signal });
}

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return answer(path, { method: "POST", headers, body: JSON.stringify(body) });
}
