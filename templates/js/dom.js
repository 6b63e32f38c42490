// What the files of page/ share. They add to a page that can be read without them.

export const root = document.documentElement;
export const settings = /** @type {HTMLElement} */ (document.getElementById("sitegen-script")).dataset;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(selector: string, act: (target: HTMLElement, event: MouseEvent) => void) => void} */
export const onClick = (selector, act) =>
  addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target) act(/** @type {HTMLElement} */ (target), event);
  });

/** @type {(tag: string, properties: Partial<HTMLElement>) => HTMLElement} */
export const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(kind: string, label?: string) => HTMLElement} */
export const iconButton = (kind, label) => create("button", { className: `icon ${kind}`, title: label, ariaLabel: label });

/**
 * Reads a stored value, after setting it if one is given. A browser may refuse storage.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {string} [value]
 */
export function stored(store, key, value) {
  try {
    if (value !== undefined) window[store].setItem(`sitegen-${key}`, value);
    return window[store].getItem(`sitegen-${key}`);
  } catch {
    return null;
  }
}

/** @param {string} url */
export async function fetchText(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.text();
}

/** Scrolls a column, and nothing else, until an item of it shows. @type {(column: HTMLElement, item?: HTMLElement) => void} */
export function reveal(column, item) {
  const box = column.getBoundingClientRect();
  const place = item?.getBoundingClientRect();
  if (place && (place.top < box.top || place.bottom > box.bottom)) column.scrollTop += place.top - box.top - box.height / 3;
}
