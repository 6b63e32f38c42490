// The pull-down menus close as menus do: on Escape, and when a click or the focus goes elsewhere.
import { all } from "../dom.js";

/** @param {Event} event */
function closeOthers(event) {
  for (const menu of all(".pull-down[open]")) menu.toggleAttribute("open", event.composedPath().includes(menu));
}

addEventListener("click", closeOthers);
addEventListener("focusin", closeOthers);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const summary of all(".pull-down[open] > summary")) {
    summary.focus();
    summary.click();
  }
});
