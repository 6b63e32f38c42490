// Opens the search dialog. The box takes keys at once, and dialog.js catches up with them.
import { all, onClick, settings } from "../dom.js";

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  /** @type {() => Promise<typeof import("../dialog.js") | void>} */
  const load = () => import(settings.dialog ?? "").catch(() => void (all("[role=status]", dialog)[0].textContent = dialog.dataset.failed ?? ""));
  function open() {
    dialog.showModal();
    input.select();
    load();
  }
  onClick(".open-search", open);
  addEventListener("keydown", (event) => {
    // The box keeps the focus for a moment after it closes.
    const field = event.target === input && !dialog.open ? null : event.target;
    const typing = field instanceof HTMLElement && (field.isContentEditable || field.matches("input, textarea, select"));
    if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") dialog.close();
    else (await load())?.press(event.key);
  });
}
