// Turns TeX into MathML, which needs neither KaTeX's style sheet nor its fonts.

/** @type {{render: (tex: string, into: Element, options: object) => void} | undefined} */
const katex = Reflect.get(window, "katex");

for (const math of document.querySelectorAll("article .math")) {
  katex?.render(math.textContent, math, { displayMode: math.matches("div"), output: "mathml", throwOnError: false });
}

export {};
