// The search dialog, loaded when it is first opened.

/** @typedef {{url: string, title: string, section: string, snippet: string, terms: string[]}} Result */

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog.search"));
const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
const list = /** @type {HTMLElement} */ (dialog.querySelector("[role=listbox]"));
const status = /** @type {HTMLElement} */ (dialog.querySelector("[role=status]"));
const { engine = "", none = "", failed = "", found = "" } = dialog.dataset;

/** @type {Promise<{search: (query: string, options: {lang: string, limit: number}) => Promise<Result[]>}>} */
const loaded = import(engine);
/** @type {HTMLAnchorElement[]} */
let options = [];
let selected = 0;
let searching = update();

/** Returns an element of the text, with the terms marked. @type {(tag: string, text: string, terms: string[]) => HTMLElement} */
function marked(tag, text, terms) {
  const element = document.createElement(tag);
  const longestFirst = terms.filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = longestFirst.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  text.split(new RegExp(`(${pattern || "$^"})`, "i")).forEach((part, i) => {
    element.append(i % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part);
  });
  return element;
}

/** @type {(result: Result, index: number) => HTMLAnchorElement} */
function option({ url, title, section, snippet, terms }, index) {
  const link = Object.assign(document.createElement("a"), { href: url, id: `sitegen-result-${index}`, role: "option", tabIndex: -1, dir: "auto" });
  link.append(marked("b", section && section !== title ? `${title} › ${section}` : title, terms), marked("small", snippet, terms));
  link.onpointermove = () => select(index);
  return link;
}

/** @param {number} index */
function select(index) {
  selected = index;
  options.forEach((link, i) => (link.ariaSelected = String(i === index)));
  input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
}

async function update() {
  const query = input.value.trim();
  let results = /** @type {Result[]} */ ([]);
  let message = "";
  try {
    const { search } = await loaded;
    if (query) {
      results = await search(query, { lang: document.documentElement.lang, limit: 10 });
      message = results.length ? found.replace("{count}", String(results.length)) : none;
    }
  } catch {
    message = failed;
  }
  // Answers can come out of order.
  if (query !== input.value.trim()) return;
  options = results.map(option);
  list.replaceChildren(...options);
  list.scrollTop = 0;
  input.ariaExpanded = String(options.length > 0);
  status.textContent = message;
  select(0);
}

/** Acts on Enter or an arrow, once the results of what was typed are in. @param {string} key */
export async function press(key) {
  await searching;
  if (key === "Enter") return options[selected]?.click();
  select((selected + (key === "ArrowUp" ? options.length - 1 : 1)) % options.length);
  options[selected]?.scrollIntoView({ block: "nearest" });
}

input.addEventListener("input", () => (searching = update()));
dialog.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
  // A result that opens in another tab leaves the others in sight.
  if (target === dialog || (target instanceof Element && target.closest("a") && !ctrlKey && !metaKey)) dialog.close();
});
