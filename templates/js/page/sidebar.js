// The sidebar keeps its place from page to page, and fetches the entries that it leaves out.
import { all, fetchText, onClick, reveal, stored } from "../dom.js";

for (const sidebar of all(".site-nav[popover]")) {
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
}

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
