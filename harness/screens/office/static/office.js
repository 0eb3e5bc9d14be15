// Keeps drafts and ticks, adds up forms, and offers choices. It uses no clock and no network, so screenshots repeat.
const places = document.currentScript.dataset.minorUnits.length - 1;

// In cents, or null for what the server would refuse.
function typed(text) {
  const parts = /^([-+]?)(\d{1,3}(?:,\d{3})+|\d*)(?:\.(\d*?)0*)?$/.exec(text.trim());
  if (!parts || (parts[3] ?? "").length > places) return null;
  const cents = BigInt(parts[2].replaceAll(",", "") + (parts[3] ?? "").padEnd(places, "0"));
  return parts[1] === "-" ? -cents : cents;
}

function shown(cents) {
  const digits = (cents < 0 ? -cents : cents).toString().padStart(places + 1, "0");
  const whole = BigInt(digits.slice(0, digits.length - places)).toLocaleString("en-US");
  return (cents < 0 ? "-" : "") + whole + (places ? `.${digits.slice(-places)}` : "");
}

// `amounts` are pairs of a side and a text. An element names one side for its sum, or two for their difference.
function addUp(amounts) {
  for (const element of document.querySelectorAll("[data-sum]")) {
    const [plus, minus] = element.dataset.sum.split(" ");
    const cents = amounts.filter(([side]) => side === plus || side === minus).map(([side, text]) => [side, typed(text)]);
    const readable = cents.every(([, amount]) => amount !== null);
    element.textContent = readable ? shown(cents.reduce((sum, [side, c]) => (side === plus ? sum + c : sum - c), 0n)) : "?";
  }
}

function keepDraft(form, position) {
  const name = `${form.dataset.draft} ${position}`;
  const texts = [...form.querySelectorAll("input[type=text], textarea")];
  const boxes = [...form.querySelectorAll("input[type=checkbox]")];
  const key = (box) => `${box.name} ${box.value}`;
  const draft = JSON.parse(sessionStorage.getItem(name));
  const ticks = draft?.ticks ?? {};
  if (draft) {
    for (const field of texts) field.value = draft.texts[field.name] ?? field.value;
    for (const box of boxes) box.checked = key(box) in ticks;
  }
  // Rows that were ticked on another page of the list are sent with this one's.
  const here = new Set(boxes.map(key));
  for (const tick of Object.values(ticks).filter((tick) => !here.has(key(tick)))) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: tick.name, value: tick.value }));
  }
  function update() {
    for (const box of boxes) {
      if (box.checked) ticks[key(box)] = { name: box.name, value: box.value, amount: box.dataset.amount ?? "" };
      else delete ticks[key(box)];
    }
    const ticked = Object.values(ticks).map((tick) => [tick.name, tick.amount]);
    for (const count of document.querySelectorAll("[data-ticked]")) count.textContent = ticked.length;
    addUp([...ticked, ...texts.map((field) => [field.name.split("-")[0], field.value])]);
  }
  update();
  form.addEventListener("input", () => {
    update();
    sessionStorage.setItem(name, JSON.stringify({ ticks, texts: Object.fromEntries(texts.map((f) => [f.name, f.value])) }));
  });
}

// The browser's own list opens outside the page, where no screenshot shows it.
function offerChoices(field) {
  const MOST = 200;
  const list = Object.assign(document.createElement("div"), { className: "choices", role: "listbox", tabIndex: -1 });
  function choose(row) {
    field.value = row.ariaLabel;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  function open() {
    const all = [...document.getElementById(field.dataset.choices).options];
    const words = field.value.toLowerCase().split(/\s+/);
    const fitting = all.filter((each) => words.every((word) => `${each.value} ${each.label}`.toLowerCase().includes(word)));
    if (!fitting.length || all.some((each) => each.value === field.value)) return list.remove();
    list.replaceChildren();
    for (const each of fitting.slice(0, MOST)) {
      const row = Object.assign(document.createElement("div"), { role: "option", ariaLabel: each.value, textContent: each.value });
      if (each.label !== each.value) row.append(Object.assign(document.createElement("span"), { textContent: each.label }));
      row.addEventListener("click", () => choose(row));
      list.append(row);
    }
    const box = field.getBoundingClientRect();
    Object.assign(list.style, { left: `${box.left + scrollX}px`, top: `${box.bottom + scrollY}px`, minWidth: `${box.width}px` });
    document.body.append(list);
  }
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
  field.addEventListener("click", open);
  field.addEventListener("input", () => (field.value ? open() : list.remove()));
  field.addEventListener("blur", () => list.remove());
  field.addEventListener("keydown", (event) => {
    const marked = list.isConnected ? list.querySelector("[aria-selected=true]") : null;
    if (event.key === "Escape") list.remove();
    else if (marked && (event.key === "Enter" || event.key === "Tab")) {
      if (event.key === "Enter") event.preventDefault();
      choose(marked);
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (!list.isConnected) open();
      const next = marked ? (event.key === "ArrowDown" ? marked.nextSibling : marked.previousSibling) : list.firstChild;
      if (!next) return;
      marked?.removeAttribute("aria-selected");
      next.ariaSelected = "true";
      next.scrollIntoView({ block: "nearest" });
    }
  });
}

document.querySelectorAll("form[data-draft]").forEach(keepDraft);
document.querySelectorAll("[data-choices]").forEach(offerChoices);
