// What each key and button does. The server holds the review: an answer counts once it says so.

import { asker, guarded, listen } from "./controls.js";
import * as view from "./view.js";
const { $, TOKEN } = view;

const POLL_MS = 500;
const WATCH_MS = 2000;
const FIRST_GUESS_SECONDS = 3;
const PACE_ITEMS = 25;
const ask = asker("tieout review", load);
let state, at, shownSince, confirm, resume;
const seconds = [];

const act = (action, more = {}) => ask("actions", { action, item_id: state.items[at]?.item_id ?? "", ...more });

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
  view.say("released", state.released);
  showPace();
  if (state.phase !== "reading") return ended();
  resume = () => unread(0);
  return state.items.some((item) => item.verdict) || state.notice ? resume() : view.show("welcome");
}

// A sign-off can become void while its page is open.
async function watch() {
  if (document.body.dataset.page !== "ended" || state.phase !== "signed") return;
  const now = await ask("state").catch(() => state);
  if (now.phase !== "signed") await guarded(load)();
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
  resume = () => open(index);
}

function unread(from) {
  const later = state.items.findIndex((item, index) => index >= from && !item.verdict);
  const index = later < 0 ? state.items.findIndex((item) => !item.verdict) : later;
  if (index >= 0) return open(index);
  const leaks = state.items.filter((item) => item.verdict === "leak");
  const check = leaks.length ? " Choose any that you reported by mistake, and clear it." : "";
  $("summary").textContent = `You reported ${leaks.length} and cleared ${state.items.length - leaks.length}.${check}`;
  const reopen = (item) => guarded(() => open(state.items.indexOf(item)));
  const restoring = state.items.filter((item) => item.restored.length);
  view.listed("reported", leaks, (item) => item.leak_text.split("\n"), reopen);
  view.listed("restored", restoring, (item) => item.restored, reopen);
  $("restoring").hidden = !restoring.length;
  $("risk").textContent = state.risk;
  $("accept").checked = false;
  resume = () => unread(from);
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
  view.choices("These words were hidden here. Which are harmless, and could never be a name?", words, false, state.items[at].restored);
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
  $("rebuild").hidden = state.phase !== "refused" || Boolean(state.released);
  $("take-back").hidden = !state.can_take_back;
  view.show("ended");
}

const then = (action) => async () => {
  await act(action, { accepts_risk: $("accept").checked });
  await load();
};
listen({
  start: () => resume(),
  help: () => view.show("welcome"),
  zoom: view.zoom,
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
  "take-back": then("take_back"),
});
$("picture").onclick = $("pages").onclick = (event) => event.target.matches("img") && view.zoom();
$("frame").onkeydown = (event) => {
  if (event.key.startsWith("Arrow") && document.body.matches(".zoomed[data-picture=alone]")) event.stopPropagation();
};
setInterval(watch, WATCH_MS);
guarded(load)();
