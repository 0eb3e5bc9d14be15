// The word queue. The server holds the answers: one counts once it says so.

import { asker, guarded, listen } from "./controls.js";
import { $, element, say, show } from "./view.js";

const LISTS = {
  words: (row) => !row.earlier && row.kind === "word",
  parties: (row) => !row.earlier && row.kind !== "word",
  earlier: (row) => row.earlier,
};
const DONE = {
  words: "No word waits for an answer.",
  parties: "No proposed party waits for an answer.",
  earlier: "There is no further answer from an earlier sitting.",
};
const ask = asker("tieout words", load);
let state, lists, list, at;

async function load() {
  state = await ask("state");
  lists = Object.fromEntries(Object.entries(LISTS).map(([name, belongs]) => [name, state.rows.filter(belongs)]));
  $("who").textContent = `${state.operator} · ${state.reviewer}`;
  choose("words");
}

// The first row from here on that has no answer from this sitting, or else the first that was skipped.
function waiting(from) {
  const rows = lists[list];
  const later = rows.findIndex((row, index) => index >= from && (row.earlier || !row.verdict));
  const index = later < 0 ? rows.findIndex((row) => !row.verdict) : later;
  return index < 0 ? rows.length : index;
}

function choose(name) {
  list = name;
  open(waiting(0));
}

function open(index) {
  const row = lists[list][(at = index)];
  for (const [name, rows] of Object.entries(lists)) {
    $(`tab-${name}`).ariaPressed = String(name === list);
    $(`tab-${name}`).firstElementChild.textContent = rows.filter((each) => each.earlier || !each.verdict).length;
  }
  $("back").disabled = at === 0;
  $("row").hidden = !row;
  say("done", row ? "" : `${DONE[list]} Every answer is saved, and counts from the next build on. You can close this page.`);
  if (row) draw(row);
  showShare();
  show("reading");
}

function draw(row) {
  const isWord = row.kind === "word";
  $("count").textContent = row.count ? `${row.count.toLocaleString("en")} ${row.count > 1 ? "times" : "time"}` : "";
  $("elsewhere").hidden = !row.kept_elsewhere;
  say("verdict", row.verdict && `Answered: ${row.verdict}`);
  $("last").textContent = "";
  say("question", { party: "Is this a party?", alias: `Is this the same party as ${row.same_as}?` }[row.kind]);
  $("word").textContent = row.word;
  $("keep").hidden = $("hide").hidden = !isWord;
  $("accept").hidden = $("reject").hidden = isWord;
  $("warnings").replaceChildren(...row.warnings.map((text) => element("li", [text], "badge flag")));
  const word = new RegExp(`(?<!\\p{L})(${row.word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})(?!\\p{L})`, "iu");
  const marked = (text) => text.split(word).map((part, place) => (place % 2 ? element("mark", [part]) : part));
  $("examples").replaceChildren(...row.examples.map((text) => element("li", marked(text))));
}

function showShare() {
  const gain = (row) => row.count * ((row.verdict === "keep") - (row.earlier === "keep"));
  const kept = state.rows.reduce((sum, row) => sum + gain(row), state.kept);
  const percent = (count) => (state.total ? Math.min(100, Math.floor((100 * count) / state.total)) : 100);
  $("pace").textContent = `${percent(kept)}% of the words are kept · ${percent(state.kept)}% when you began`;
  Object.assign($("progress"), { max: 100, value: percent(kept) });
}

async function answer(verdict) {
  const row = lists[list][at];
  const { voided } = await ask("actions", { key: row.key, verdict });
  if (voided !== null) {
    await load();
    const back = voided ? ` Your latest approvals (${voided}) are taken back, for you to read again.` : "";
    return say("notice", `“${row.word}” was an invented name, and you kept it.${back}`);
  }
  row.verdict = verdict;
  say("notice", "");
  open(waiting(at + 1));
  $("last").textContent = `Last: ${row.word}, ${verdict}`;
}

function find() {
  const start = $("find").value.trim().toLowerCase();
  const begins = (row) => row.word.toLowerCase().startsWith(start);
  const row = state.rows.find((each) => each.word.toLowerCase() === start) ?? state.rows.find(begins);
  say("error", row ? "" : "No row begins like that.");
  if (!row || !start) return;
  list = Object.keys(lists).find((name) => lists[name].includes(row));
  open(lists[list].indexOf(row));
}

$("find").oninput = find;
$("find").onclick = () => {
  $("find").focus();
  $("find").select();
};
$("find").onkeydown = ({ key }) => {
  if (key === "Enter" || key === "Escape") $("find").blur();
};
listen({
  ...Object.fromEntries(["keep", "hide", "accept", "reject"].map((verdict) => [verdict, () => answer(verdict)])),
  ...Object.fromEntries(Object.keys(LISTS).map((name) => [`tab-${name}`, () => choose(name)])),
  start: () => open(at),
  help: () => show("welcome"),
  back: () => open(at - 1),
  next: () => open(at + 1 < lists[list].length ? at + 1 : waiting(at + 1)),
});
guarded(async () => {
  await load();
  if (!state.rows.some((row) => row.verdict && !row.earlier)) show("welcome");
})();
