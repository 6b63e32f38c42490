// The "try it" form of an operation. It sends from the reader's browser, and keeps what is typed
// nowhere but in its fields.

/**
 * @typedef {{in: string, name: string, prefix?: string}} Credential
 * @typedef {{name: string, in: string, value?: string, hint?: string, options?: string[], required?: boolean,
 *   file?: boolean, type?: string, style?: string, explode?: boolean, separator?: string}} Input
 * @typedef {{method: string, path: string, servers: string[], accept?: string, credentials?: Credential[],
 *   inputs?: Input[], type?: string, body?: string}} Call
 * @typedef {string | object} Value a parameter as typed, or parsed if it is an array or object
 * @typedef {{path: string, query: URLSearchParams, headers: Headers, form: [string, string | File][], body?: BodyInit}} Draft
 */

const maxShown = 200_000;

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function element(name, properties = {}, ...children) {
  const node = document.createElement(name);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/** Builds the form the first time its fold is opened. @param {HTMLElement} fold */
export function open(fold) {
  if (fold.querySelector("form")) return;
  /** @type {Call} */
  const call = JSON.parse(fold.dataset.call ?? "");
  const form = element("form", { autocomplete: "off", spellcheck: false });

  /** @template {HTMLElement} Control @param {string} name @param {string} note @param {Control} control */
  const add = (name, note, control) => {
    form.append(element("label", {}, name, element("small", {}, note), control));
    return control;
  };
  /** @param {HTMLInputElement} control @param {string[]} values */
  const suggest = (control, values) => {
    const id = `api-try-${form.length}`;
    form.append(element("datalist", { id }, ...values.map((value) => element("option", { value }))));
    control.setAttribute("list", id);
  };

  // A server without a host is where the spec is published.
  const servers = call.servers.map((address) => (address.startsWith("http") ? address : origin + address));
  const server = add("Server", "", element("input", { type: "url", required: true, value: servers[0] }));
  suggest(server, servers);
  /** @type {((draft: Draft) => void)[]} */
  const steps = [];
  for (const input of call.inputs ?? []) {
    if (input.in === "cookie") continue; // a script may not set one
    const note = [input.in, input.separator && "as JSON", input.required && "required"].filter(Boolean).join(", ");
    const control = add(input.name, note, element("input", {
      type: input.file ? "file" : "text", value: input.value ?? "", placeholder: input.hint ?? "", required: input.in === "path",
    }));
    suggest(control, input.options ?? []);
    steps.push((draft) => fill(draft, input, control.files?.[0] ?? control.value));
  }
  for (const credential of call.credentials ?? []) {
    if (credential.in === "cookie") continue;
    const basic = credential.in === "basic";
    const placeholder = basic ? "user:password" : "";
    const control = add(credential.name, `${credential.prefix ?? ""}credential, not stored`, element("input", { className: "masked", placeholder }));
    steps.push((draft) => {
      const typed = control.value.trim();
      const value = basic ? btoa(String.fromCharCode(...new TextEncoder().encode(typed))) : typed;
      if (value) (credential.in === "query" ? draft.query : draft.headers).set(credential.name, (credential.prefix ?? "") + value);
    });
  }
  if (call.body !== undefined) {
    const control = add("Body", call.type ?? "", element("textarea", { value: call.body, rows: 8 }));
    steps.push((draft) => { draft.body = control.value || undefined; });
  }

  const output = element("output");
  let running = new AbortController();
  form.append(element("button", {}, "Send"), output);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    running.abort();
    const { signal } = (running = new AbortController());
    output.replaceChildren(element("p", {}, "Sending…"));
    output.ariaBusy = "true";
    try {
      const [path, fixed] = call.path.split("?");
      /** @type {Draft} */
      const draft = { path, query: new URLSearchParams(fixed), headers: new Headers(), form: [] };
      steps.forEach((step) => step(draft));
      await show(output, await send(call, server.value, draft, signal));
    } catch (error) {
      const hint = error instanceof TypeError ? ` The server must be reachable, and allow requests from ${origin} (CORS).` : "";
      if (!signal.aborted) output.firstChild?.replaceWith(element("p", { role: "alert" }, `${error}.${hint}`));
    }
    if (!signal.aborted) output.ariaBusy = "false";
  });
  fold.append(form);
}

/** @param {Draft} draft @param {Input} input @param {string | File} value */
function fill(draft, input, value) {
  if (value === "") return;
  if (input.in === "body") {
    draft.body = value;
  } else if (input.in === "form" || value instanceof File) {
    draft.form.push([input.name, input.type && !input.file ? new File([value], "", { type: input.type }) : value]);
  } else if (input.in === "query") {
    for (const pair of pairs(input, parse(input, value), String)) draft.query.append(...pair);
  } else if (input.in === "header") {
    draft.headers.set(input.name, joined(input, parse(input, value), String));
  } else {
    draft.path = draft.path.replaceAll(`{${input.name}}`, () => inPath(input, parse(input, value)));
  }
}

/** Reads what was typed. An integer too large for a number stays text. @param {Input} input @param {string} text @returns {Value} */
function parse({ separator }, text) {
  if (!separator || !/^\s*[[{]/.test(text)) return text;
  return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|[-+.\deE]+/g, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)));
}

/** @param {Value} value */
const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {Value} value */
const isNested = (value) => typeof value === "object" && value !== null;

/** Returns a value as one text. @param {Input} input @param {Value} value @param {(text: string) => string} escape */
function joined({ style, explode, separator }, value, escape) {
  if (!isNested(value)) return escape(plain(value));
  const between = style === "label" && explode ? "." : separator;
  if (Array.isArray(value)) return value.map((item) => escape(plain(item))).join(between);
  return Object.entries(value).map(([key, item]) => escape(key) + (explode ? "=" : between) + escape(plain(item))).join(between);
}

/** Returns a value as the parts of a query. @param {Input} input @param {Value} value @param {(text: string) => string} escape @returns {[string, string][]} */
function pairs(input, value, escape) {
  const isDeep = input.style === "deepObject", isList = Array.isArray(value);
  if (!isNested(value) || !(input.explode || isDeep)) return [[input.name, joined(input, value, escape)]];
  return Object.entries(value).flatMap(([key, item]) => {
    if (!isDeep) return [[isList ? input.name : escape(key), escape(plain(item))]];
    return pairs({ ...input, name: `${input.name}[${isList && !isNested(item) ? "" : key}]` }, item, escape);
  });
}

/** @param {Input} input @param {Value} value */
function inPath(input, value) {
  if (input.style === "matrix") return pairs(input, value, encodeURIComponent).map(([key, text]) => `;${key}=${text}`).join("");
  return (input.style === "label" ? "." : "") + joined(input, value, encodeURIComponent).replaceAll("\t", "%09");
}

/** @param {Call} call @param {string} server @param {Draft} draft @param {AbortSignal} signal */
function send(call, server, { path, query, headers, form, body }, signal) {
  if (call.accept) headers.set("Accept", call.accept);
  if (form.length) {
    const fields = call.type?.startsWith("multipart/") ? new FormData() : new URLSearchParams();
    for (const [name, value] of form) fields.append(name, /** @type {string} */ (value));
    body = fields;
  } else if (body && call.type) {
    headers.set("Content-Type", call.type);
  }
  const url = server.replace(/\/+$/, "") + path + (query.size ? `?${query}` : "");
  return fetch(url, { method: call.method, headers, body, signal, credentials: "omit", cache: "no-store" });
}

/** Shows an answer as it arrives. @param {HTMLElement} output @param {Response} response */
async function show(output, response) {
  const status = element("span", { className: `status s${Math.floor(response.status / 100)}xx` }, `${response.status} ${response.statusText}`);
  const head = [...response.headers].map(([name, value]) => `${name}: ${value}\n`).join("") + "\n";
  const code = element("code", {}, head);
  output.replaceChildren(element("p", {}, status), element("figure", { className: "code" }, element("pre", { tabIndex: 0 }, code)));
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    text += part.value;
    if (text.length > maxShown || text.includes("\0")) {
      code.textContent = head + (text.includes("\0") ? "(binary)" : `${text.slice(0, maxShown)}\n(cut)`);
      return reader?.cancel();
    }
    code.textContent = head + text;
  }
  if (/json/.test(response.headers.get("content-type") ?? "") && !text.trim().includes("\n")) code.textContent = head + indent(text);
}

/** Lays out JSON without parsing it, which would round large numbers. @param {string} json */
function indent(json) {
  let depth = 0;
  const line = () => "\n" + "  ".repeat(Math.max(0, depth));
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]\s*/g, (match) => {
    const token = match.trim();
    if (token === "{" || token === "[") return depth++, token + line();
    if (token === "}" || token === "]") return depth--, line() + token;
    return token === "," ? token + line() : token === ":" ? ": " : match;
  });
}
