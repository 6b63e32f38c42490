// What script adds to a page. Everything can be read without it.

const root = document.documentElement;
const settings = /** @type {HTMLElement} */ (document.getElementById("sitegen-script")).dataset;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(selector: string, act: (target: HTMLElement, event: MouseEvent) => void) => void} */
const onClick = (selector, act) =>
  addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target) act(/** @type {HTMLElement} */ (target), event);
  });

/** @type {(tag: string, properties: Partial<HTMLElement>) => HTMLElement} */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(kind: string, label?: string) => HTMLElement} */
const iconButton = (kind, label) => create("button", { className: `icon ${kind}`, title: label, ariaLabel: label });

/**
 * Reads a stored value, after setting it if one is given. A browser may refuse storage.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {string} [value]
 */
function stored(store, key, value) {
  try {
    if (value !== undefined) window[store].setItem(`sitegen-${key}`, value);
    return window[store].getItem(`sitegen-${key}`);
  } catch {
    return null;
  }
}

/** @param {string} url */
async function fetchText(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.text();
}

/** Scrolls a column, and nothing else, until an item of it shows. @type {(column: HTMLElement, item?: HTMLElement) => void} */
function reveal(column, item) {
  const box = column.getBoundingClientRect();
  const place = item?.getBoundingClientRect();
  if (place && (place.top < box.top || place.bottom > box.bottom)) column.scrollTop += place.top - box.top - box.height / 3;
}

function setUpScheme() {
  onClick(".switch-scheme", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.scheme || system) === "dark" ? "light" : "dark";
    // Back at the system's scheme, the page follows the system again.
    stored("localStorage", "scheme", (root.dataset.scheme = next === system ? "" : next));
  });
}

function setUpMenus() {
  onClick("html", (_, event) => {
    for (const menu of all(".pull-down[open]")) menu.toggleAttribute("open", event.composedPath().includes(menu));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    for (const summary of all(".pull-down[open] > summary")) {
      summary.focus();
      summary.click();
    }
  });
  // A site with no url has addresses from the root, which are no use on a clipboard.
  for (const code of all(".forms code")) code.textContent = code.textContent.replace(/(^|')\//, `$1${location.origin}/`);
}

/** Returns a block's code without its deleted lines; of a terminal session, only the commands. @param {HTMLElement} block */
function codeOf(block) {
  const code = /** @type {HTMLElement} */ (all("code:not(figcaption *)", block)[0].cloneNode(true));
  for (const line of all(".line.del", code)) line.remove();
  for (const prompt of all(".p", code)) prompt.replaceWith("\0");
  const [text, ...typed] = code.textContent.trimEnd().split("\0");
  // A command ends with its line, unless a backslash, a quote or a here-document carries it on.
  const command = /^(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|<<-? ?['"]?(\w+).*?\n\1|[^\n])*/s;
  return typed.length ? typed.map((part) => part.match(command)?.[0].replace(/^ /, "")).join("\n") : text;
}

function setUpCopying() {
  const status = document.body.appendChild(create("p", { className: "sr-only", role: "status" }));
  /** @type {(button: HTMLElement, text: string | Promise<string>) => Promise<void>} */
  async function copy(button, text) {
    let done = true;
    try {
      // Safari wants the write to begin within the click, so text still on its way goes in as a promise.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    } catch {
      done = false;
    }
    button.dataset.done = String(done);
    status.textContent = (done ? settings.copied : settings.copyFailed) ?? "";
    setTimeout(() => {
      delete button.dataset.done;
      status.textContent = "";
    }, 2000);
  }
  for (const block of all("figure.code")) block.append(iconButton("copy", settings.copy));
  onClick(".code > .copy", (button) => copy(button, codeOf(/** @type {HTMLElement} */ (button.parentElement))));
  onClick(".copy-code", (button) => copy(button, codeOf(button)));
  onClick(".controls .copy", (button) => {
    const exchange = /** @type {HTMLElement} */ (button.closest("tr")?.nextElementSibling);
    copy(button, all(".command", exchange).map(codeOf).join("\n"));
  });
  onClick(".copy-page", (button) => copy(button, fetchText(all('link[type="text/markdown"]')[0].getAttribute("href") ?? "")));
}

function setUpMeasured() {
  for (const row of all(".probe:has(+ .exchange)")) {
    const exchange = /** @type {HTMLTableRowElement} */ (row.nextElementSibling);
    const details = /** @type {HTMLDetailsElement} */ (exchange.querySelector("details"));
    const disclose = iconButton("disclose", all("summary", details)[0].textContent);
    disclose.ariaExpanded = "false";
    row.appendChild(create("td", { className: "controls" })).append(iconButton("copy", settings.copyCommand), disclose);
    exchange.cells[0].colSpan++;
    details.addEventListener("toggle", () => (disclose.ariaExpanded = String(details.open)));
    row.addEventListener("click", ({ target }) => {
      const selecting = target !== disclose && !getSelection()?.isCollapsed;
      if (!selecting && !(target instanceof Element && target.closest("a, .copy"))) details.open = !details.open;
    });
  }
  for (const head of all(".measured table:has(.controls) thead tr")) head.append(create("td", {}));
}

function setUpTabs() {
  /** @type {{label: string, tab: HTMLElement, panel: HTMLElement}[][]} */
  const groups = [];
  /** @type {(group: typeof groups[0], index: number) => void} */
  function show(group, index) {
    if (index < 0) return;
    group.forEach(({ tab, panel }, i) => {
      panel.hidden = i !== index;
      Object.assign(tab, { ariaSelected: String(i === index), tabIndex: i === index ? 0 : -1 });
    });
  }
  /** The labels chosen so far, on any page, oldest first. */
  let chosen = stored("localStorage", "tabs")?.split("\n") ?? [];
  /** @param {string} label */
  const showAll = (label) => groups.forEach((group) => show(group, group.findIndex((one) => one.label === label)));
  /** @type {(group: typeof groups[0], index: number) => void} */
  function choose(group, index) {
    const { label, tab } = group[index];
    const before = tab.getBoundingClientRect().top;
    showAll(label);
    show(group, index);
    // Groups further up may have changed their height.
    scrollBy(0, tab.getBoundingClientRect().top - before);
    tab.focus();
    chosen = [...chosen.filter((other) => other !== label), label].slice(-20);
    stored("localStorage", "tabs", chosen.join("\n"));
  }

  for (const tabs of all(".tabs:has(> .tab)")) {
    const list = create("div", { role: "tablist" });
    const group = all(":scope > .tab", tabs).map((panel, i, panels) => {
      const label = panel.dataset.label ?? "";
      const tab = list.appendChild(create("button", { role: "tab", textContent: label, onclick: () => choose(group, i) }));
      tab.onkeydown = (event) => {
        const step = tab.matches(":dir(rtl)") ? -1 : 1;
        const to = { ArrowLeft: i - step, ArrowRight: i + step, Home: 0, End: -1 }[event.key];
        if (to === undefined || event.altKey || event.metaKey) return;
        event.preventDefault();
        choose(group, (to + panels.length) % panels.length);
      };
      return { label, tab, panel: Object.assign(panel, { role: "tabpanel", ariaLabel: label }) };
    });
    tabs.prepend(list);
    groups.push(group);
    show(group, 0);
  }
  chosen.forEach(showAll);

  function showTarget() {
    const target = all(":target")[0];
    if (!target?.closest(".tab[hidden]")) return;
    for (const group of groups) show(group, group.findIndex(({ panel }) => panel.contains(target)));
    target.scrollIntoView();
  }
  for (const event of ["load", "hashchange"]) addEventListener(event, showTarget);
}

/** @param {HTMLElement} sidebar */
function setUpSidebar(sidebar) {
  const place = () => reveal(sidebar, all("[aria-current]", sidebar)[0]);
  sidebar.prepend(...all(".site-header .site-links:has(a)").map((links) => links.cloneNode(true)));
  // Each page lists other entries, so the place is kept by one of them: the last that was clicked.
  let mark = all("[aria-current]", sidebar)[0];
  const [top, href] = stored("sessionStorage", "sidebar")?.split(" ") ?? [];
  const before = all("a", sidebar).find((link) => link.getAttribute("href") === href);
  if (before) sidebar.scrollTop = before.getBoundingClientRect().top - Number(top);
  place();
  sidebar.addEventListener("toggle", place);
  onClick(".site-nav a", (link) => (mark = link));
  addEventListener("pagehide", () => stored("sessionStorage", "sidebar", `${mark?.getBoundingClientRect().top} ${mark?.getAttribute("href")}`));

  /** @type {Promise<Document> | undefined} */
  let contents;
  /** Puts in place of a link to the page of all pages the entries that it stands for. @param {HTMLAnchorElement} link */
  async function fill(link) {
    contents ??= fetchText(link.href).then((html) => new DOMParser().parseFromString(html, "text/html"));
    const list = /** @type {HTMLElement} */ ((await contents).getElementById(link.hash.slice(1))?.cloneNode(true));
    const more = /** @type {HTMLElement} */ (link.parentElement);
    const count = Number(more.dataset.count);
    for (const group of all("details", list)) group.removeAttribute("open");
    const entries = more.previousElementSibling ? [...list.children].slice(-count) : [...list.children].slice(0, count);
    const focused = link.matches(":focus");
    more.replaceWith(...entries);
    if (focused) all("a, summary", entries[0])[0].focus();
  }
  onClick(".site-nav .more a", (target, event) => {
    const link = /** @type {HTMLAnchorElement} */ (target);
    event.preventDefault();
    fill(link).catch(() => location.assign(link.href));
  });
  onClick(".site-nav summary", (summary) => {
    const link = summary.parentElement?.querySelector(":scope > ul > .more:only-child a");
    // If the list cannot be fetched, the link stays.
    if (link instanceof HTMLAnchorElement) fill(link).catch(() => (contents = undefined));
  });
}

/** @param {HTMLElement} outline */
function setUpOutline(outline) {
  const links = all("a", outline);
  const headings = links.map((link) => document.getElementById(link.getAttribute("href")?.slice(1) ?? ""));
  /** @type {HTMLElement | undefined} */
  let current;
  function follow() {
    links.forEach((link, i) => (link.hidden = Boolean(headings[i]?.closest(".tab[hidden]"))));
    // In the last screenful the line moves down, so that the last headings get their turn.
    const left = root.scrollHeight - innerHeight - scrollY;
    const line = Math.max(120, Math.min(innerHeight - 2 * left, 2 * scrollY));
    const reached = links.filter((_, i) => headings[i]?.offsetParent && headings[i].getBoundingClientRect().top <= line).pop();
    if (reached === current) return;
    current?.removeAttribute("aria-current");
    (current = reached)?.setAttribute("aria-current", "true");
    reveal(outline, current);
  }
  for (const event of ["scroll", "click", "keyup"]) addEventListener(event, follow);
  follow();
  onClick(".page-outline:popover-open a", () => outline.hidePopover());
}

/** @param {HTMLElement} element */
function setUpSearch(element) {
  const dialog = /** @type {HTMLDialogElement} */ (element);
  function open() {
    // The box takes keys at once; its script catches up with them.
    dialog.showModal();
    dialog.querySelector("input")?.select();
    import(settings.dialog ?? "").catch(() => (all("[role=status]", dialog)[0].textContent = dialog.dataset.failed ?? ""));
  }
  onClick(".open-search", open);
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLElement && (event.target.isContentEditable || event.target.matches("input, textarea, select"));
    if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) {
      event.preventDefault();
      open();
    }
  });
}

setUpScheme();
setUpMenus();
setUpCopying();
setUpMeasured();
setUpTabs();
all(".site-nav[popover]").forEach(setUpSidebar);
all(".page-outline[popover]").forEach(setUpOutline);
all("dialog.search").forEach(setUpSearch);
