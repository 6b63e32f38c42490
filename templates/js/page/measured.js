// A measured row gains two buttons, and opens to its exchange.
import { all, create, iconButton, settings } from "../dom.js";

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
for (const head of all(".measured table:has(.controls) thead tr")) head.append(create("td", { className: "controls" }));
