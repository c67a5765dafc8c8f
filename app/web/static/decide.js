// Making a decision: the dialog that asks who and why, the request, and the toast with Undo.

import { post } from "./api.js";
import { keepForNextPage, takeKept, toast } from "./toast.js";

const EDITOR = "framekb.editor";
const DONE = {
  approve: "Approved", reject: "Rejected", promote: "Promoted", retract: "Retracted",
  merge: "Merged", split: "Split", rename: "Renamed", undo: "Undone",
  "add-fact": "Added", "edit-fact": "Changed", "keep-apart": "Kept apart",
};
const dialog = document.querySelector("#decision");
const part = (name) => dialog.querySelector(`#decision-${name}`);
const capitalised = (method) => method[0].toUpperCase() + method.slice(1).replaceAll("-", " ");

/**
 * Post `body` to /api/<method>. Resolves to the answer, or to null if it was cancelled or failed.
 * `body` may be a function of the dialog's form, and what that throws is shown in the dialog.
 *
 * title, text, confirm, danger: the dialog's heading, sentence and button.
 * fields: nodes for the dialog's form.
 * ask: if false, there is no dialog, unless the editor's name is not yet known.
 * reload: if false, the page stays as it is. Otherwise it is reloaded, or `next(answer)` is opened.
 * onUndo: with `reload: false`, is called after Undo in place of a reload.
 */
export async function decide(method, body, options = {}) {
  if (!dialog) {
    toast("This desk is read-only.", { bad: true });
    return null;
  }
  method = method.replaceAll("_", "-");
  const { ask = true, reload = true, next, onUndo } = options;
  const form = dialog.querySelector("form");
  form.reset();
  const { by, why } = form.elements;
  if (by) by.value = localStorage.getItem(EDITOR) ?? "";
  const send = async () => {
    const signed = { why: why.value.trim(), ...(by && { by: by.value.trim() }) };
    if (by) localStorage.setItem(EDITOR, signed.by);
    return post(`/api/${method}`, { ...signed, ...(body instanceof Function ? body(form) : body) });
  };
  const answer = await (ask || by?.value === ""
    ? askThenSend(form, send, { title: capitalised(method), ...options })
    : send().catch((error) => toast(error.message, { bad: true })));
  if (!answer) return null;
  const { id, summary } = answer.decision ?? answer;
  const news = {
    message: [DONE[method] ?? "Saved", summary].filter(Boolean).join(": "),
    decision: method === "undo" ? null : id,
    from: location.href,
  };
  if (reload) {
    keepForNextPage(news);
    open(next?.(answer) || location.href);
  } else {
    tell(news, onUndo);
  }
  return answer;
}

function askThenSend(form, send, { title, text = "", confirm = title.split(" ")[0], danger, fields }) {
  const submit = form.querySelector("footer [type=submit]");
  part("title").textContent = title;
  Object.assign(part("text"), { textContent: text, hidden: !text });
  part("fields").replaceChildren(...[fields ?? []].flat());
  part("fields").hidden = !fields;
  part("error").hidden = true;
  Object.assign(submit, { textContent: confirm, className: danger ? "primary danger" : "primary", disabled: false });
  dialog.showModal();
  return new Promise((resolve) => {
    form.querySelector("footer [type=button]").onclick = () => dialog.close();
    // A decision that is on its way is reported, even if the dialog is closed meanwhile.
    dialog.onclose = () => submit.disabled || dialog.open || resolve(null);
    form.onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        resolve(await send());
        dialog.close();
      } catch (error) {
        submit.disabled = false;
        Object.assign(part("error"), { textContent: error.message, hidden: false });
        if (dialog.open) return;
        toast(error.message, { bad: true });
        resolve(null);
      }
    };
  });
}

// To assign the same address would only scroll, if it has a fragment.
function open(address) {
  const page = (url) => url.pathname + url.search;
  if (page(new URL(address, location.href)) === page(location)) location.reload();
  else location.assign(address);
}

function tell({ message, decision, from }, onUndo) {
  const undo = async ({ target }) => {
    target.disabled = true;
    const undone = await decide("undo", { decision }, { ask: false, reload: !onUndo, next: () => from });
    if (undone) onUndo?.(undone);
    else target.disabled = false;
  };
  toast(message, { onUndo: decision ? undo : undefined });
}

const kept = takeKept();
if (kept) tell(kept);

// <button data-decide="reject" data-body='{"fact": "f-…"}' data-title="…" data-text="…" data-danger
//   data-confirm="…" data-next="/…"> needs no script of its own.
document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-decide]")?.dataset;
  if (!data) return;
  const options = { ...data, danger: "danger" in data, next: () => data.next };
  decide(data.decide, JSON.parse(data.body), options);
});
