// Search in the browser, from the files beside this one. It ranks exactly as the Go code of
// internal/search does, where the format and the reasons are written down: change both.

/**
 * @typedef {{url: string, title: string, section: string, snippet: string, terms: string[]}} Result
 * @typedef {{version: number, build: string, langs: string[], shards: string[], packs: number[]}} Table
 * @typedef {{term: string, value: Uint8Array, share: number}} Variant
 * @typedef {{rarity: number, variants: Variant[]}} Match
 */

const FORMAT_VERSION = 1, FIELD_COUNT = 5, MAX_QUERY = 1000, MAX_WORD = 100, MAX_TERMS = 8;
const MAX_VARIANTS = 24, MAX_VARIANT_BYTES = 6000, EXACT_SHARE = 8, VARIANT_SHARE = 6;
const MAX_PER_PAGE = 3, SNIPPET_LENGTH = 180, SNIPPET_LEAD = 50;
const FILLERS = ("a about an and are be can could did do does for from how i if in is it know like me mean my need of on or our" +
  " s should t that the there to want way we what when where which why will with would you").split(" ");
/** How long a table is trusted, in milliseconds: the site may be deployed under an open tab. */
const TABLE_LIFE = 60_000;

/**
 * Returns the best sections for a query, as plain text. `terms` are the words to mark.
 * @param {string} query
 * @param {{lang?: string, limit?: number}} [options]
 * @returns {Promise<Result[]>}
 */
export async function search(query, { lang = "", limit = 10 } = {}) {
  query = [...query].slice(0, MAX_QUERY).join("").trim();
  if (!query) return [];
  const index = await open(lang);
  const typed = words(query).flatMap(({ word }) => termsOf(word));
  const distinct = [...new Set(typed)], telling = distinct.filter((term) => !FILLERS.includes(term));
  const terms = (telling.length && distinct.length > 2 ? telling : distinct).sort((a, b) => size(b) - size(a)).slice(0, MAX_TERMS);
  const [phrase, found] = await Promise.all([
    index.get(phraseKey(query)),
    Promise.all(terms.map((term) => match(index, term, term === typed.at(-1)))),
  ]);
  const matches = found.filter((m) => m.rarity > 0);
  const ranked = rank(matches, phrase);

  /** @type {Map<string, number>} */
  const rarities = new Map(), perPage = new Map();
  for (const { rarity, variants } of matches) {
    for (const { term } of variants) rarities.set(term, Math.max(rarities.get(term) ?? 0, rarity));
  }
  /** @type {Result[]} */
  const results = [];
  while (results.length < limit && ranked.length) {
    const sections = await Promise.all(ranked.splice(0, limit - results.length).map((n) => index.section(n)));
    for (const [path, title, id, section, text] of sections) {
      perPage.set(path, (perPage.get(path) ?? 0) + 1);
      if (perPage.get(path) > MAX_PER_PAGE) continue;
      const url = new URL("../" + path, import.meta.url).pathname + (id && "#" + encodeURIComponent(id));
      const shown = snippet(text.normalize(), rarities);
      results.push({ url, title, section, snippet: shown, terms: marks(`${title} ${section} ${shown}`, rarities) });
    }
  }
  return results;
}

// Words and terms

const UNSPACED = "[\\u0E00-\\u0EFF\\u1000-\\u109F\\u1780-\\u17FF\\u3040-\\u30FA\\u30FC-\\u9FFF\\uAC00-\\uD7AF\\u{20000}-\\u{3FFFF}]";
const STARTS_UNSPACED = new RegExp("^" + UNSPACED, "u");
const WORD = new RegExp(`${UNSPACED}(?=(${UNSPACED})?)|(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{Nd}_-]|(?<=\\d)\\.(?=\\d))+`, "gu");
const ACCENT = /[\0- \u0300-\u036F\u0591-\u05C7\u064B-\u065F\uFE00-\uFE0F]/g;
const SEAM = /[-_.]|(?<!\p{Lu})(?=\p{Lu})|(?=\p{Lu}\p{Ll}{2})/u;
/** @type {Record<string, string>} */
const SPELLED_OUT = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const encoder = new TextEncoder(), decoder = new TextDecoder();

/** @param {string} text */
const size = (text) => encoder.encode(text).length;

/** @param {string} text */
function words(text) {
  return [...text.normalize().matchAll(WORD)]
    .map((m) => ({ at: m.index, word: m[0] + (m[1] ?? "") }))
    .filter(({ word }) => size(word) <= MAX_WORD);
}

/** The whole word, then its parts if it has several. @param {string} word */
function termsOf(word) {
  if (STARTS_UNSPACED.test(word)) return [word];
  const parts = word.normalize("NFKD").replace(ACCENT, "").split(SEAM).filter(Boolean)
    .map((part) => part.toLowerCase().replace(/[ßæœøłđıς]/g, (letter) => SPELLED_OUT[letter]));
  return parts.length > 1 ? [parts.join(""), ...parts] : parts;
}

/** @param {string} text */
function phraseKey(text) {
  let key = "=";
  for (const { word } of words(text)) if (size(key) < MAX_WORD) key += termsOf(word)[0] ?? "";
  return key === "=" && size(text) <= MAX_WORD ? key + text : key;
}

// Reading the index

/** @type {Map<string, {index: Promise<Index>, until: number}>} */
const opened = new Map();

/** @param {string} lang */
async function open(lang) {
  const main = await openFolder(""), { langs } = main.table;
  const whole = (/** @type {string} */ tag) => tag.toLowerCase();
  const first = (/** @type {string} */ tag) => whole(tag).split("-")[0];
  const i = [whole, first].map((form) => langs.map(form).indexOf(form(lang))).find((i) => i >= 0);
  return i ? openFolder(langs[i] + "/") : main;
}

/** @param {string} folder */
function openFolder(folder) {
  const known = opened.get(folder);
  if (known && known.until > Date.now()) return known.index;
  const index = load(folder + "index.json", "no-cache").then((data) => new Index(folder, JSON.parse(decoder.decode(data))));
  opened.set(folder, { index, until: Date.now() + TABLE_LIFE });
  index.catch(() => opened.delete(folder));
  return index;
}

/** @param {string} name @param {RequestCache} cache */
async function load(name, cache) {
  const response = await fetch(new URL(name, import.meta.url), { cache });
  if (!response.ok) throw new Error(`${response.url} answers ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

class Cursor {
  at = 0;
  /** @param {Uint8Array} data */
  constructor(data) {
    this.data = data;
  }
  get more() {
    return this.at < this.data.length;
  }
  byte() {
    return this.data[this.at++];
  }
  /** @returns {number} */
  uvarint() {
    const low = this.byte();
    return low >= 128 ? low - 128 + 128 * this.uvarint() : low;
  }
  sized() {
    const length = this.uvarint();
    return this.data.subarray(this.at, (this.at += length));
  }
}

class Index {
  /** @type {Map<string, Promise<Uint8Array>>} */
  files = new Map();

  /** @param {string} folder @param {Table} table */
  constructor(folder, table) {
    if (table.version !== FORMAT_VERSION) throw new Error("The search index has changed: reload the page.");
    this.folder = folder;
    this.table = table;
  }

  /** @param {string} name */
  file(name) {
    const data = this.files.get(name) ?? load(`${this.folder}${name}?${this.table.build}`, "default");
    this.files.set(name, data);
    data.catch(() => this.files.delete(name));
    return data;
  }

  /** @param {string} key */
  shardOf(key) {
    return this.table.shards.filter((first) => first <= key).length - 1;
  }

  /** The keys of shard n that start with prefix. @param {number} n @param {string} prefix */
  async scan(n, prefix) {
    const found = [];
    for (const shard = new Cursor(await this.file(n + ".bin")); shard.more; ) {
      const term = decoder.decode(shard.sized()), value = shard.sized();
      if (term.startsWith(prefix)) found.push({ term, value });
    }
    return found;
  }

  /** @param {string} key */
  async get(key) {
    return (await this.scan(this.shardOf(key), key)).find(({ term }) => term === key)?.value;
  }

  /** The path, title, id, heading and text of a section. @param {number} number */
  async section(number) {
    let n = 0;
    while (number >= this.table.packs[n]) number -= this.table.packs[n++];
    return decoder.decode(await this.file(n + ".txt")).split("\x1f").slice(number * FIELD_COUNT, (number + 1) * FIELD_COUNT);
  }
}

// Matching and ranking

/** @param {Index} index @param {string} term @param {boolean} typing @returns {Promise<Match>} */
async function match(index, term, typing) {
  let found;
  const completes = size(term) >= (typing ? 2 : 4) || STARTS_UNSPACED.test(term);
  if (completes || size(term) === 3) {
    const prefix = stem(term), n = index.shardOf(term), before = index.shardOf(prefix);
    const shards = before < n ? [n, before] : index.table.shards[n + 1]?.startsWith(prefix) ? [n, n + 1] : [n];
    found = (await Promise.all(shards.map((shard) => index.scan(shard, prefix)))).flat()
      .filter((v) => size(prefix) >= 4 || (completes && v.term.startsWith(term)) || stem(v.term) === prefix);
  } else {
    found = await lookUp(index, [term]);
  }
  if (!found.length && /^\p{L}\D{3,}$/u.test(term) && size(term) <= 40) found = await lookUp(index, await spellings(index, term));
  let bytes = 0;
  const variants = found
    .map((v) => ({ ...v, share: v.term === term ? EXACT_SHARE : VARIANT_SHARE }))
    .sort((a, b) => b.share - a.share || a.value[0] - b.value[0])
    .slice(0, MAX_VARIANTS)
    .filter(({ value }) => (bytes += value.length) - value.length < MAX_VARIANT_BYTES);
  return { rarity: variants[0]?.value[0] ?? 0, variants };
}

/** @param {Index} index @param {string[]} terms */
async function lookUp(index, terms) {
  const values = await Promise.all(terms.map((term) => index.get(term)));
  return values.flatMap((value, i) => (value ? [{ term: terms[i], value }] : []));
}

/** @param {string} term */
function stem(term) {
  for (const ending of ["ation", "ing", "ies", "es", "ed", "s", "e", "y"].filter((e) => term.endsWith(e))) {
    const rest = term.slice(0, -ending.length), ofVerb = ending === "ing" || ending === "ed";
    if (ofVerb && size(rest) >= 4 && /([bdgmnprt])\1$/.test(rest)) return rest.slice(0, -1);
    if (size(rest) >= 4 || (size(rest) === 3 && (ofVerb || ending === "s"))) return rest;
  }
  return term;
}

/** @param {Index} index @param {string} term */
async function spellings(index, term) {
  const typed = [...term];
  const keys = [" <" + typed[0] + typed[1], " <" + typed[0] + typed[2], " >" + typed.slice(-2).join("")];
  const known = (await lookUp(index, keys)).flatMap(({ value }) => decoder.decode(value).split(" "));
  return [...new Set(known.filter((word) => oneTypo([...typed], [...word])))].slice(0, 3);
}

/** @param {string[]} a @param {string[]} b */
function oneTypo(a, b) {
  while (a.length && a[0] === b[0]) a.shift(), b.shift();
  while (a.length && a.at(-1) === b.at(-1)) a.pop(), b.pop();
  return (a.length <= 1 && b.length <= 1) || (a.length === 2 && b.length === 2 && a[0] === b[1] && a[1] === b[0]);
}

/** The numbers of the sections, best first. @param {Match[]} matches @param {Uint8Array | undefined} phrase */
function rank(matches, phrase) {
  const total = Math.max(1, matches.reduce((sum, m) => sum + m.rarity, 0));
  const whole = { rarity: total, variants: phrase ? [{ value: phrase, share: EXACT_SHARE }] : [] };
  /** @type {Map<number, {sum: number, covered: number}>} */
  const scores = new Map();
  let widest = 0;
  for (const { rarity, variants } of [...matches, whole]) {
    /** @type {Map<number, number>} */
    const best = new Map();
    for (const { value, share } of variants) {
      for (let section = 0, list = new Cursor(value.subarray(1)); list.more; ) {
        section += list.uvarint();
        best.set(section, Math.max(best.get(section) ?? 0, list.byte() * share));
      }
    }
    for (const [section, gain] of best) {
      const before = scores.get(section) ?? { sum: 0, covered: 0 };
      const covered = Math.min(before.covered + rarity, total);
      scores.set(section, { sum: before.sum + gain * rarity, covered });
      widest = Math.max(widest, covered);
    }
  }
  return [...scores]
    .filter(([, score]) => 3 * score.covered > widest)
    .sort(([m, a], [n, b]) => b.sum * b.covered - a.sum * a.covered || m - n)
    .map(([section]) => section);
}

// Showing a result

/** @param {string} text @param {Map<string, number>} rarities */
function snippet(text, rarities) {
  let found = 0, best = 0;
  for (const { at, word } of words(text)) {
    const rarity = Math.max(...termsOf(word).map((term) => rarities.get(term) ?? 0));
    if (rarity > best) [found, best] = [at, rarity];
  }
  const before = [...text.slice(0, found)], after = [...text.slice(found)];
  const room = SNIPPET_LENGTH - Math.min(before.length, SNIPPET_LEAD);
  const cutStart = before.length > SNIPPET_LEAD, cutEnd = after.length > room;
  let lead = before.slice(-SNIPPET_LEAD).join(""), rest = after.slice(0, room).join("");
  if (cutStart) lead = lead.replace(/^[^ \n]*[ \n]/, "");
  if (cutEnd) rest = rest.replace(/(?!^)[ \n][^ \n]*$/, "");
  return (cutStart ? "…" : "") + (lead + rest).trim().replace(/\s+/g, " ") + (cutEnd ? "…" : "");
}

/** The matched words as text spells them, longest first. @param {string} text @param {Map<string, number>} rarities */
function marks(text, rarities) {
  const spelled = words(text).flatMap(({ word }) =>
    termsOf(word).filter((term) => rarities.has(term)).map((term) => (word.toLowerCase().includes(term) ? term : word)));
  return [...new Set(spelled)].sort((a, b) => b.length - a.length);
}
