// What the pages share: asking the server, and buttons that answer to keys, one press at a time.

import { $, say } from "./view.js";

let busy = false;

// `reload` runs when the server says that the page is out of date.
export function asker(command, reload) {
  return async (path, body) => {
    const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(path, options).catch(() => null);
    if (!response || response.status === 404) {
      throw new Error(`The desk has been closed. Your earlier answers are saved: run ${command} again, and open its new link.`);
    }
    if (response.status === 409) await reload();
    const answer = await response.json().catch(() => ({ error: "The desk failed. Nothing was recorded." }));
    if (!response.ok) throw new Error(answer.error);
    return answer;
  };
}

// One thing at a time, so that neither a key nor the second half of a double click answers for what was not yet seen.
export function guarded(work) {
  return async (event) => {
    if (busy || event?.detail > 1) return;
    busy = true;
    document.body.ariaBusy = "true";
    say("error", "");
    try {
      await work();
    } catch (error) {
      say("error", error.message);
    }
    document.activeElement.closest("button")?.blur();
    busy = false;
    document.body.ariaBusy = "false";
  };
}

// `buttons` holds what each does, by its id. Its key is its `data-key`.
export function listen(buttons) {
  for (const [id, work] of Object.entries(buttons)) $(id).onclick = guarded(work);
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const typing = event.target.matches("input.text") && key !== "Enter" && key !== "Escape";
    const pressing = key === "Enter" && event.target.closest("button:not([aria-pressed]), a");
    if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = [...document.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key && node.offsetParent);
    if (!target) return;
    event.preventDefault();
    if (!event.repeat) target.click(); // A key that is held down reads nothing.
  });
}
