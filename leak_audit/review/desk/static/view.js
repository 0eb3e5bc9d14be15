// Draws the page. Text from the books only ever becomes a text node.

export const TOKEN = /\b((?:OP|PARTY|REF|TEXT|TASK)_[0-9a-f]{16})\b/;
export const $ = (id) => document.getElementById(id);
const WHY = { flag: "Flagged by a scan", new_word: "Has a word not cleared before", sample: "Random sample" };
const WORD = /(\p{L}+)/u;
const SHORT_CELL = 60;
const HEX_DIGITS_HIDDEN = 12; // In a table, where the room is needed for words.
let coined = new Set(); // The display names of the item that is shown, in lower case.

export function element(tag, children, className = "") {
  const node = document.createElement(tag);
  node.append(...children);
  node.className = className;
  return node;
}

function withTokens(text, short = false) {
  const token = (whole) => element("span", [short ? `${whole.slice(0, -HEX_DIGITS_HIDDEN)}…` : whole], "token");
  const word = (part) => (coined.has(part.toLowerCase()) ? element("span", [part], "coined") : part);
  return text.split(TOKEN).flatMap((part, at) => (at % 2 ? token(part) : part.split(WORD).map(word)));
}

// Neighbouring rows of several cells are one table, and a row of one cell is a paragraph.
function paper(rows) {
  const sheet = element("div", [], "paper");
  for (const cells of rows) {
    if (cells.length === 1) {
      sheet.append(element("p", withTokens(cells[0])));
      continue;
    }
    if (sheet.lastChild?.tagName !== "TABLE") sheet.append(element("table", []));
    sheet.lastChild.append(element("tr", cells.map((text) => element("td", withTokens(text)))));
  }
  return sheet;
}

function pages(id, shown) {
  const figure = ({ caption, rows, is_picture }, number) => {
    const picture = () => Object.assign(element("img", []), { src: `items/${id}/pages/${number}`, alt: caption });
    return element("figure", [element("figcaption", withTokens(caption)), is_picture ? picture() : paper(rows)]);
  };
  $("pages").replaceChildren(...shown.map(figure));
}

export function say(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

export function show(name) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
  document.body.dataset.page = name;
}

export function table(id, { columns, rows, row, column }) {
  const cell = (text, here) => {
    const node = element("td", withTokens(text, true), here ? "here" : "");
    node.classList.toggle("long", node.textContent.length > SHORT_CELL);
    return node;
  };
  const head = element("tr", columns.map((name) => element("th", [name])));
  const body = rows.map((cells, at) => element("tr", cells.map((text, n) => cell(text, n === column)), at === row ? "here" : ""));
  $(id).replaceChildren(...(rows.length ? [head, ...body] : []));
}

export function item(shown, context) {
  coined = new Set(context.display_names.map((word) => word.toLowerCase()));
  const isDocument = context.pages.length > 0;
  $("why").textContent = WHY[shown.shown_as];
  $("why").className = `badge ${shown.shown_as}`;
  $("last").replaceChildren();
  $("causes").textContent = shown.causes.join("; ");
  const restored = shown.restored.length && `to restore: ${shown.restored.join(", ")}`;
  say("verdict", [shown.verdict && `You said: ${shown.verdict}`, shown.leak_text, restored].filter(Boolean).join(" · "));
  $("verdict").className = `badge ${shown.verdict ?? ""}`;
  const read = shown.flagged.length ? ` The scan read: ${shown.flagged.join(" · ")}` : "";
  $("text").replaceChildren(...(shown.picture ? [`Read the whole ${isDocument ? "document" : "picture"}.${read}`] : withTokens(shown.text)));
  $("text").className = shown.picture ? "caption" : "";
  $("path").textContent = `Delivered in ${shown.path}`;
  $("coined").hidden = !coined.size || !(isDocument || shown.picture);
  const names = withTokens(context.display_names.toSorted().join(", "));
  $("coined").replaceChildren("Invented names here: ", ...names, ". Any that the scan misread in a picture are not listed.");
  pages(shown.item_id, context.pages);
  $("picture").hidden = !shown.picture || isDocument;
  if (!$("picture").hidden) $("picture").src = `items/${shown.item_id}/picture`;
  $("zoom").hidden = $("picture").hidden && !context.pages.some((page) => page.is_picture);
  $("zoom").ariaPressed = "false";
  document.body.dataset.picture = $("picture").hidden ? "" : "alone";
  document.body.classList.remove("zoomed");
  $("restore").disabled = shown.picture || !/\bTEXT_[0-9a-f]{16}/.test(shown.text);
  table("context", context);
  show("reading");
  scrollTo(0, 0);
  const here = $("context").querySelector("tr.here td.here");
  const frame = $("context").parentElement;
  frame.scrollLeft = here ? here.offsetLeft + here.offsetWidth - frame.clientWidth : 0;
}

// So that a slip of the finger is seen at once.
export function lastAnswer({ verdict, text }) {
  $("last").replaceChildren(`You just ${verdict === "leak" ? "reported" : "cleared"}: `, ...withTokens(text, true));
}

// A picture fits the window, or is shown at full size and scrolls.
export function zoom() {
  $("zoom").ariaPressed = String(document.body.classList.toggle("zoomed"));
  $("frame").focus({ preventScroll: true });
}

// One button for each of these items, with the words that were chosen in it, to open it again.
export function listed(id, items, wordsOf, reopen) {
  const row = (shown) => {
    const words = wordsOf(shown).join(" · ");
    const button = element("button", [...withTokens(shown.text, true), ...(words ? [" → ", element("strong", [words])] : [])]);
    button.onclick = reopen(shown);
    return element("li", [button]);
  };
  $(id).replaceChildren(...items.map(row));
}

// One toggle for each word. The first nine answer to their digit, and all to Tab and Space.
export function choices(question, words, typed, already = []) {
  $("question").textContent = question;
  $("words").replaceChildren(
    ...words.map((word, at) => {
      const button = element("button", at < 9 ? [word, element("kbd", [at + 1])] : [word]);
      button.dataset.key = at < 9 ? at + 1 : "";
      button.ariaPressed = String(already.includes(word));
      button.onclick = () => (button.ariaPressed = String(button.ariaPressed !== "true"));
      return button;
    }),
  );
  $("typed").hidden = !typed;
  $("typed").value = "";
  choosing(true);
  if (typed) $("typed").focus();
}

export function choosing(open) {
  $("choosing").hidden = !open;
  $("answers").hidden = open;
}

export function chosen() {
  return [...$("words").children].map((button) => button.ariaPressed === "true");
}

export function pace(done, total, secondsEach) {
  const minutes = Math.ceil(((total - done) * secondsEach) / 60);
  const left = done < total ? ` · about ${minutes} min left` : "";
  $("pace").textContent = total ? `${done} of ${total} read${left}` : "";
  Object.assign($("progress"), { max: total || 1, value: done });
}
