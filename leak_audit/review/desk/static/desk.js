// What each key and button does. The server holds the review: an answer counts once it says so.

import * as view from "./view.js";
const { $, TOKEN } = view;

const POLL_MS = 500;
const FIRST_GUESS_SECONDS = 3;
const PACE_ITEMS = 25;
let state, at, shownSince, confirm;
let busy = false;
const seconds = [];

async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => null);
  if (!response || response.status === 404) {
    throw new Error("The desk has been closed. Your earlier answers are saved: run tieout review again, and open its new link.");
  }
  if (response.status === 409) await load();
  const answer = await response.json().catch(() => ({ error: "The desk failed. Nothing was recorded." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const act = (action, more = {}) => ask("actions", { action, item_id: state.items[at]?.item_id ?? "", ...more });

// One thing at a time, so that a key can never answer for an item that is not yet on the screen.
function guarded(work) {
  return async () => {
    if (busy) return;
    busy = true;
    document.body.ariaBusy = "true";
    view.say("error", "");
    try {
      await work();
    } catch (error) {
      view.say("error", error.message);
    }
    document.activeElement.closest("button")?.blur();
    busy = false;
    document.body.ariaBusy = "false";
  };
}

async function load() {
  while ((state = await ask("state")).phase === "working") {
    $("work").textContent = state.headline;
    view.say("because", state.message);
    view.say("notice", "");
    showPace();
    view.show("working");
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
  $("who").textContent = `${state.tranche} · ${state.reviewer}`;
  view.say("notice", state.notice);
  showPace();
  if (state.phase !== "reading") return ended();
  return state.items.some((item) => item.verdict) || state.notice ? unread(0) : view.show("welcome");
}

function showPace() {
  const recent = seconds.slice(-PACE_ITEMS).sort((a, b) => a - b);
  const each = recent.length < 3 ? FIRST_GUESS_SECONDS : recent[Math.floor(recent.length / 2)];
  view.pace(state.items.filter((item) => item.verdict).length, state.items.length, each);
}

async function open(index) {
  const context = await ask(`items/${state.items[index].item_id}`);
  at = index;
  view.item(state.items[at], context);
  view.choosing(false);
  $("back").disabled = at === 0;
  shownSince = performance.now();
}

function unread(from) {
  const later = state.items.findIndex((item, index) => index >= from && !item.verdict);
  const index = later < 0 ? state.items.findIndex((item) => !item.verdict) : later;
  if (index >= 0) return open(index);
  const leaks = state.items.filter((item) => item.verdict === "leak");
  const check = leaks.length ? " Choose any that you reported by mistake, and clear it." : "";
  $("summary").textContent = `You cleared ${state.items.length - leaks.length} items and reported ${leaks.length}.${check}`;
  view.reported(leaks, (item) => guarded(() => open(state.items.indexOf(item))));
  $("risk").textContent = state.risk;
  $("accept").checked = false;
  view.show("signing");
}

async function answer(verdict, leakText = "") {
  await act(verdict, { leak_text: leakText });
  const answered = Object.assign(state.items[at], { verdict, leak_text: leakText });
  view.say("notice", "");
  seconds.push((performance.now() - shownSince) / 1000);
  showPace();
  await unread(at + 1);
  view.lastAnswer(answered);
}

function leak() {
  const item = state.items[at];
  // Each word knows its place, so that neighbours become one phrase and a token parts two.
  const words = item.picture ? [] : [...item.text.matchAll(/[\p{L}\p{M}\p{N}_]+/gu)].map((word, place) => ({ word, place }));
  const offered = words.filter(({ word }) => !TOKEN.test(word[0]));
  const question = item.picture ? "Type the words that say who." : "Which words say who? Choose none to report them all.";
  view.choices(question, offered.map(({ word }) => word[0]), item.picture);
  confirm = () => {
    const picks = offered.filter((_, index) => view.chosen()[index]);
    const spans = [];
    picks.forEach(({ word, place }, index) => {
      if (picks[index - 1]?.place !== place - 1) spans.push([word.index]);
      spans.at(-1)[1] = word.index + word[0].length;
    });
    return answer("leak", item.picture ? $("typed").value.trim() : spans.map((span) => item.text.slice(...span)).join("\n"));
  };
}

async function restore() {
  const { words } = await act("reveal");
  if (!words.length) throw new Error("Nothing here can be restored: these tokens hide names, or words that stay elsewhere.");
  view.choices("These words were hidden here. Which are harmless, and could never be a name?", words, false);
  confirm = async () => {
    const restored = words.filter((_, index) => view.chosen()[index]);
    await act("restore", { words: restored });
    state.items[at].restored = restored;
    await open(at);
  };
}

function ended() {
  $("headline").textContent = state.headline;
  $("message").textContent = state.message;
  view.table("problems", { columns: ["Where", "Why", "Text"], rows: state.problems });
  $("report").hidden = state.phase !== "signed";
  $("again").hidden = state.phase === "signed";
  $("rebuild").hidden = state.phase !== "refused";
  view.show("ended");
}

const then = (action) => async () => {
  await act(action, { accepts_risk: $("accept").checked });
  await load();
};
const buttons = {
  start: () => unread(0),
  clear: () => answer("clear"),
  leak,
  restore,
  back: () => open(at - 1),
  next: () => (at + 1 < state.items.length ? open(at + 1) : unread(0)),
  confirm: () => confirm(),
  cancel: () => view.choosing(false),
  reread: () => open(state.items.length - 1),
  finish: then("finish"),
  again: then("again"),
  rebuild: then("rebuild"),
};
for (const [id, work] of Object.entries(buttons)) $(id).onclick = guarded(work);

document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const typing = event.target === $("typed") && key !== "Enter" && key !== "Escape";
  const pressing = key === "Enter" && event.target.closest("button:not([aria-pressed]), a");
  if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key && node.offsetParent);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) target.click(); // A key that is held down reads nothing.
});

guarded(load)();
