// The buttons that copy code, a row's curl line or the page.
import { all, create, fetchText, iconButton, onClick, settings } from "../dom.js";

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

// A site with no url has addresses from the root, which are no use on a clipboard.
for (const code of all(".forms code")) code.textContent = code.textContent.replace(/(^|')\//, `$1${location.origin}/`);
for (const block of all("figure.code")) block.append(iconButton("copy", settings.copy));
onClick(".code > .copy", (button) => copy(button, codeOf(/** @type {HTMLElement} */ (button.parentElement))));
onClick(".copy-code", (button) => copy(button, codeOf(button)));
onClick(".controls .copy", (button) => {
  const exchange = /** @type {HTMLElement} */ (button.closest("tr")?.nextElementSibling);
  copy(button, all(".command", exchange).map(codeOf).join("\n"));
});
onClick(".copy-page", (button) => copy(button, fetchText(all('link[type="text/markdown"]')[0].getAttribute("href") ?? "")));
