// Written by sitegen: a Cloudflare Worker that serves the site by Accept.
// To serve it from a Worker of your own, import `handle`.

/**
 * @typedef {object} Site
 * @property {string} base the sub-path
 * @property {Record<string, string[]>} pages the files of the HTML, Markdown and JSON of each "/guide/setup"
 * @property {Record<string, string[]>} redirects the same three, as addresses
 * @property {[suffix: string, form: string][]} aliases
 * @property {[form: string, mediaType: string][]} forms
 * @property {[name: string, value: string][]} security
 * @property {Record<string, string>} types by extension
 * @property {Record<string, string>} refusals
 * @property {Record<string, string>} vary
 * @property {Record<string, string>} cache
 * @property {string[]} fetchers
 * @property {string} plainTextFetcher
 * @property {string} immutableDir
 *
 * @typedef {{fetch(request: Request): Promise<Response>}} Assets
 */

/** @type {Site} */
const site = JSON.parse("{}");

/** @type {Record<string, string>} */
const extensions = { html: "html", markdown: "md", json: "json", text: "txt" };
const NAMED = 3;

export default {
  /** @type {(request: Request, env: {ASSETS: Assets}) => Promise<Response>} */
  async fetch(request, env) {
    return (await handle(request, env.ASSETS)) ?? new Response("Not found\n", { status: 404 });
  },
};

/**
 * Answers a request for the site, or returns null if its address is outside the site's sub-path.
 * @param {Request} request
 * @param {Assets} assets the binding of the built folder
 * @returns {Promise<Response | null>}
 */
export async function handle(request, assets) {
  const url = new URL(request.url);
  const whole = decode(url.pathname);
  const path = whole.slice(site.base.length);
  if (!whole.startsWith(site.base) || !(path.startsWith("/") || site.aliases.some(([suffix]) => suffix === path))) return null;
  if (request.method !== "GET" && request.method !== "HEAD") {
    return finish(new Response(null, { status: 405, headers: { Allow: "GET, HEAD" } }), "txt", false);
  }
  const agent = request.headers.get("User-Agent") ?? "";
  const label = (/** @type {string} */ form) => (form === "markdown" && agent.includes(site.plainTextFetcher) ? "text" : form);
  const formOf = (/** @type {string} */ fixed) => label(fixed || choose(request.headers.get("Accept") ?? "", agent));
  const open = (/** @type {string} */ file, headers = request.headers) => {
    const address = url.origin + file.split("/").map(encodeURIComponent).join("/");
    return assets.fetch(new Request(address, { method: request.method, headers, redirect: "manual" }));
  };

  const page = resolve(path, site.pages);
  const moved = resolve(path, site.redirects);
  const hidden = /\/\.(?!well-known\/)/.test(path);
  if (path.startsWith("/") && !hidden && !(/\/(index\.html)?$/.test(path) && (page || moved))) {
    let response = await open(path);
    let file = path;
    if (response.status === 404 && path.endsWith("/")) response = await open((file += "index.html"));
    if (response.status !== 404 && !(moved && response.status === 301)) {
      const extension = file.slice(file.lastIndexOf(".") + 1).toLowerCase();
      response = finish(response, extension === "md" ? extensions[label("markdown")] : extension, false);
      if (extension === "md") response.headers.set("Vary", site.vary.markdown);
      if (path.startsWith("/" + site.immutableDir)) response.headers.set("Cache-Control", site.cache.immutable);
      return response;
    }
  }
  if (page) {
    const form = formOf(page.fixed);
    if (!form) return finish(new Response(site.refusals["406.txt"], { status: 406 }), "txt", true);
    return finish(await open("/" + pick(page.forms, form)), extensions[form], !page.fixed);
  }
  if (moved) return redirect(pick(moved.forms, moved.fixed), url.search);
  if (!hidden && (await open(path + "/index.html", new Headers())).ok) return redirect(url.pathname.replace(/^\/+/, "/") + "/", url.search);

  const asked = site.aliases.find(([suffix, form]) => form && path.endsWith(suffix));
  const extension = extensions[formOf(asked?.[1] ?? "") || "text"];
  const body = site.refusals["404." + extension] ?? (await open("/404.html", new Headers())).body;
  return finish(new Response(body, { status: 404 }), extension, true);
}

/** @param {string} path */
function decode(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * Finds the page that a path names, and the form that it fixes, if any.
 * @param {string} path
 * @param {Record<string, string[]>} pages
 */
function resolve(path, pages) {
  for (const [suffix, fixed] of site.aliases) {
    const stem = path.slice(0, path.length - suffix.length);
    if (path.endsWith(suffix) && Object.hasOwn(pages, stem)) return { forms: pages[stem], fixed };
  }
}

/** @type {(forms: string[], form: string) => string} */
const pick = ([html, markdown, json], form) => ({ markdown, text: markdown, json })[form] ?? html;

/**
 * Returns the form that an Accept header asks for, or "". The highest quality wins; among equals
 * a named text/markdown, then the most precise range, then the first. Wildcards give HTML, and AI
 * fetchers Markdown.
 * @param {string} accept
 * @param {string} agent
 */
function choose(accept, agent) {
  const ranges = accept.toLowerCase().replace(/"(?:\\.|[^"\\])*"/g, "").split(",").flatMap((element, position) => {
    const quality = Math.min(1, Number(/;\s*q\s*=([^;]*)/.exec(element)?.[1] ?? 1));
    const name = element.split(";")[0].trim();
    return quality >= 0 && /.\/./.test(name) ? [{ name, quality, position }] : [];
  });
  if (ranges.length === 0) ranges.push({ name: "*/*", quality: 1, position: 0 });
  const offers = site.forms.map(([form, type]) => {
    const names = ["*/*", type.replace(/\/.*/, "/*"), type];
    const matches = ranges.map((range) => ({ ...range, form, precision: names.indexOf(range.name) + 1 }));
    const [match] = matches.sort((a, b) => b.precision - a.precision || b.quality - a.quality);
    if (form === "markdown" && match.precision === NAMED) match.position = -1;
    return match;
  });
  const [best, next] = offers
    .filter((offer) => offer.precision && offer.quality)
    .sort((a, b) => b.quality - a.quality || b.precision - a.precision || a.position - b.position);
  const open = best?.form === "html" && next?.form === "markdown" && best.position === next.position;
  return open && site.fetchers.some((name) => agent.includes(name)) ? "markdown" : (best?.form ?? "");
}

/** @type {(to: string, query: string) => Response} */
function redirect(to, query) {
  const location = to.includes("?") ? to : to.replace(/#|$/, (mark) => query + mark);
  return finish(new Response(null, { status: 301, headers: { Location: location } }), "txt", false);
}

/**
 * Gives an answer the headers of its kind.
 * @param {Response} answer
 * @param {string} extension
 * @param {boolean} negotiated
 */
function finish(answer, extension, negotiated) {
  const response = new Response(answer.body, answer);
  const { headers } = response;
  if (Object.hasOwn(site.types, extension)) headers.set("Content-Type", site.types[extension]);
  if (extension !== "html") headers.set("Access-Control-Allow-Origin", "*");
  headers.set("Vary", negotiated ? site.vary.negotiated : site.vary.other);
  if (negotiated && extension !== "html") headers.set("Cache-Control", site.cache.private);
  else if (!headers.has("Cache-Control")) headers.set("Cache-Control", site.cache.shared);
  for (const [name, value] of site.security) if (!headers.has(name)) headers.set(name, value);
  return response;
}
