// Tabs. Choosing one chooses those of the same label, on this page and the next.
import { all, create, stored } from "../dom.js";

/** @type {{label: string, tab: HTMLElement, panel: HTMLElement}[][]} */
const groups = [];
/** The labels chosen so far, on any page, oldest first. */
let chosen = stored("localStorage", "tabs")?.split("\n") ?? [];

/** @type {(group: typeof groups[0], index: number) => void} */
function show(group, index) {
  if (index < 0) return;
  group.forEach(({ tab, panel }, i) => {
    panel.hidden = i !== index;
    Object.assign(tab, { ariaSelected: String(i === index), tabIndex: i === index ? 0 : -1 });
  });
}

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
