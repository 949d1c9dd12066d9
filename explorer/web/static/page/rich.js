// Draws the server's trees of text, marks and formulas.

import { element } from "../dom.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const TEXT_TAGS = ["mark", "b", "i"];

export function rich(nodes) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    if (TEXT_TAGS.includes(node.tag)) return element(node.tag, {}, rich(node.children));
    const part = document.createElementNS(MATHML, node.tag);
    for (const [name, value] of Object.entries(node.attributes)) part.setAttribute(name, value);
    part.append(...rich(node.children));
    return part;
  });
}
