// Views are built afresh from the state at every change. This brings the page in line with one while keeping the nodes
// that are still wanted, so that the focus, a caret, a selection and a click in progress all survive.
import { listen, present } from "./dom.js";

/** Nodes with one key stand for the same thing, in their order. A paper's nodes are never reused for another's. */
const keyOf = (node) => `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.id}`;

function update(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (value === node.getAttribute(name) || name === "open") continue; // the reader opens and closes <details>
    if (value === null) node.removeAttribute(name);
    else if (name === "style")
      node.style.cssText = value; // the page's policy forbids setting it as an attribute
    else node.setAttribute(name, value);
  }
  for (const type in { ...node.handlers, ...wanted.handlers }) listen(node, type, wanted.handlers?.[type]);
  redraw(node, [...wanted.childNodes]);
  for (const [name, value] of Object.entries(wanted.properties ?? {})) if (node[name] !== value) node[name] = value;
  return node;
}

/** Make `parent` hold what `nodes` do. Their handlers must find their own node through the event. */
export function redraw(parent, ...nodes) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const children = present(nodes).map((each) => {
    const wanted = each instanceof Node ? each : new Text(each);
    const node = spare.get(keyOf(wanted))?.shift();
    return node ? update(node, wanted) : wanted;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of children) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
