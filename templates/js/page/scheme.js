// The switch between light and dark.
import { onClick, root, stored } from "../dom.js";

onClick(".switch-scheme", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.scheme || system) === "dark" ? "light" : "dark";
  // Back at the system's scheme, the page follows the system again.
  stored("localStorage", "scheme", (root.dataset.scheme = next === system ? "" : next));
});
