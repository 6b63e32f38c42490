// Reloads the page after each good build, and shows what failed a bad one.

const build = new URL(import.meta.url).searchParams.get("build");

// The browser's own memory of the scroll position does not survive two reloads in quick succession,
// or a build of a page that was half saved. So the place is carried on until the reader leaves it.
const placeKey = "sitegen-place " + location.pathname;
/** @type {{top: number, open: number[]} | null} the scroll position, and which of the article's details were open */
const place = JSON.parse(sessionStorage.getItem(placeKey) ?? "null");
sessionStorage.removeItem(placeKey);
const details = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("article details")]);
details.forEach((one, i) => (one.open ||= Boolean(place?.open.includes(i))));
let landed = NaN;

function land() {
  if (!place) return;
  scrollTo({ top: place.top, behavior: "instant" });
  landed = scrollY;
}
land();
addEventListener("load", () => scrollY === landed && land()); // images have their height now

let reloading = false;
addEventListener("beforeunload", () => (history.scrollRestoration = reloading ? "manual" : "auto"));
addEventListener("pagehide", () => {
  const open = details.length ? details.flatMap((one, i) => (one.open ? [i] : [])) : (place?.open ?? []);
  if (reloading) sessionStorage.setItem(placeKey, JSON.stringify({ top: scrollY === landed ? place?.top : scrollY, open }));
});

const overlay = document.createElement("sitegen-problems");
const root = overlay.attachShadow({ mode: "open" });
root.innerHTML = `<style>
  dialog { box-sizing: border-box; width: min(56rem, 100vw - 2rem); padding: 1.25rem 1.5rem; border: 0;
    border-top: 4px solid #ff6b6b; border-radius: .5rem; background: #1b1b1f; color: #e8e8ea; font: 15px/1.5 system-ui, sans-serif }
  dialog::backdrop { background: #0009 }
  h1 { margin: 0; font-size: 1.1rem }
  pre { margin: 1rem 0; font: 14px/1.6 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 2 }
  b { color: #ff9b9b }
  form { display: flex; gap: 1rem; align-items: center; justify-content: space-between; color: #b4b4bb }
  button { padding: .3rem .9rem; border: 1px solid #77777f; border-radius: .3rem; background: none; color: #e8e8ea; font: inherit }
</style>
<dialog dir="ltr" lang="en" aria-labelledby="title">
  <form method="dialog"><h1 id="title">The build failed</h1><button>Close</button></form>
  <div></div>
  <form>Mend it and save: this page will reload.</form>
</dialog>`;
const dialog = /** @type {HTMLDialogElement} */ (root.querySelector("dialog"));

/** @param {string} problem "file:line: what is wrong", or the last part alone */
function entry(problem) {
  const position = document.createElement("b");
  position.textContent = /^[^\n]*?:\d+:/.exec(problem)?.[0] ?? "";
  const pre = document.createElement("pre");
  pre.append(position, problem.slice(position.textContent.length));
  return pre;
}

/** @param {{build: string, problems?: string[]}} state */
function show(state) {
  if (state.build !== build) {
    reloading = true;
    location.reload();
  } else if (state.problems) {
    root.querySelector("div")?.replaceChildren(...state.problems.map(entry));
    if (!overlay.isConnected) document.body.append(overlay);
    dialog.showModal();
  }
}

/** @type {EventSource | undefined} */
let events;

// A browser has six connections to a server, so tabs in the background give theirs up.
function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(new URL("events", import.meta.url));
  events.onmessage = (event) => show(JSON.parse(event.data));
}
document.addEventListener("visibilitychange", listen);
listen();
