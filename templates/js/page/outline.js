// The outline follows the scroll.
import { all, onClick, reveal, root } from "../dom.js";

for (const outline of all(".page-outline[popover]")) {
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
  requestAnimationFrame(follow); // once the tabs have hidden their headings
  onClick(".page-outline:popover-open a", () => outline.hidePopover());
}
