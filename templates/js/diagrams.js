// Draws the page's diagrams in its colour scheme. One that cannot be drawn stays as text.

/** @type {{initialize: (options: object) => void, render: (id: string, text: string) => Promise<{svg: string}>} | undefined} */
const mermaid = Reflect.get(window, "mermaid");
const diagrams = Array.from(document.querySelectorAll("pre.mermaid"), (element) => ({ element, source: element.textContent }));
const systemDark = matchMedia("(prefers-color-scheme: dark)");
let drawn = 0;

function draw() {
  const { scheme } = document.documentElement.dataset;
  const dark = scheme ? scheme === "dark" : systemDark.matches;
  mermaid?.initialize({ startOnLoad: false, suppressErrorRendering: true, theme: dark ? "dark" : "neutral", fontFamily: "system-ui, sans-serif" });
  for (const { element, source } of diagrams) {
    mermaid?.render(`sitegen-diagram-${drawn++}`, source).then(({ svg }) => (element.innerHTML = svg), console.warn);
  }
}

draw();
systemDark.addEventListener("change", draw);
new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-scheme"] });

export {};
