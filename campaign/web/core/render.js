/** Brings the document in line with a view, and leaves focus, typing and scrolling alone. */

import { hasRightToLeft, pieces } from "./bidi.js";
import { h } from "./vdom.js";

/** @typedef {{key: string, node: Element | Text, view: View | string, classes?: string, inputs?: unknown[], children: Mount[]}} Mount */

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "line", "text"]);
const WRITTEN = /\.(prose|written)\b/;
const ONLY_TEXT = new Set(["bdi", "textarea", "text"]);
const NOT_ATTRIBUTES = new Set(["key", "class", "value", "checked", "vars", "mounted"]);

/**
 * @param {Element} root @param {() => void} afterEvent
 * @param {() => string[]} names Those that may stand in a sentence. @returns {(view: Child) => void}
 */
export function renderer(root, afterEvent, names) {
  let isWritten = false;
  /** @type {WeakMap<EventTarget, Props>} */
  const propsOf = new WeakMap();
  /** @type {(() => void)[]} */
  const arrivals = [];
  /** @type {Event | undefined} */
  let gesture;
  for (const type of ["click", "input"]) root.addEventListener(type, (event) => (gesture = event), true);

  /** @this {Element} @param {Event} event */
  function dispatch(event) {
    propsOf.get(this)?.[`on${event.type}`]?.(event);
    afterEvent();
  }

  /** @param {Element} parent @param {Mount[]} before @param {Child[]} children */
  function updateChildren(parent, before, children) {
    const views = keyed(children, "", []);
    // Most elements are new, or have the children that they had, and need no search among them.
    const isInOrder =
      !before.length || (views.length === before.length && views.every(([key], at) => key === before[at].key));
    const known = isInOrder ? undefined : new Map(before.map((mount) => [mount.key, mount]));
    const mounts = views.map(([key, view], at) => {
      const old = known ? known.get(key) : before[at];
      known?.delete(key);
      return update(old, key, typeof view === "string" && hasRightToLeft(view) ? isolated(view, parent) : view);
    });
    if (!before.length && !parent.firstChild) {
      for (const { node } of mounts) parent.appendChild(node);
      return mounts;
    }
    if (isInOrder && mounts.every(({ node }, at) => node === before[at]?.node)) return mounts;
    const kept = new Set(mounts.map((mount) => mount.node));
    for (const { node } of before) if (!kept.has(node)) node.remove();
    arrange(parent, mounts);
    return mounts;
  }

  /** @param {string} text @param {Element} parent */
  function isolated(text, { localName, classList }) {
    if (ONLY_TEXT.has(localName) || classList.contains("isolated")) return text;
    const parts = pieces(text, names(), isWritten);
    if (localName === "option") {
      // It can hold no element, so Unicode's own marks do the same.
      return parts.length > 3 || parts[0] || parts[2]
        ? parts.map((part, index) => (index % 2 ? `\u2068${part}\u2069` : part)).join("")
        : text;
    }
    return parts.length > 1
      ? h(
          "span.isolated",
          parts.map((part, index) => (index % 2 ? h("bdi", part) : part)),
        )
      : text;
  }

  /** @param {Mount | undefined} old @param {string} key @param {View | string} view @returns {Mount} */
  function update(old, key, view) {
    if (typeof view === "string") {
      const node = old?.node instanceof Text ? old.node : new Text(view);
      if (node === old?.node && old.view !== view) node.data = view;
      return { key, node, view, children: [] };
    }
    if (view.build) {
      if (old?.inputs && view.inputs?.every((input, index) => input === old.inputs?.[index])) return old;
      return { ...update(old, key, view.build()), inputs: view.inputs };
    }
    const last = typeof old?.view === "object" && old.view.selector === view.selector ? old.view : undefined;
    const kind = kindOf(view.selector);
    const node = /** @type {Element} */ (last ? old?.node : create(kind.tag));
    const classes = view.props.class ? [kind.classes, ...view.props.class].filter(Boolean).join(" ") : kind.classes;
    if (classes !== (last ? old?.classes : "")) node.setAttribute("class", classes);
    listen(node, view.props, last?.props);
    setAttributes(node, view.props, last?.props);
    const wasWritten = isWritten;
    isWritten ||= kind.isWritten;
    const children = updateChildren(node, last && old ? old.children : [], view.children);
    isWritten = wasWritten;
    if (!last || !isBeforeChange(gesture)) setChosen(node, view.props);
    setTyped(node, view.props, last?.props);
    if (!last && view.props.mounted) arrivals.push(() => view.props.mounted?.(node));
    return { key, node, view, classes, children };
  }

  /** @param {Element} node @param {Props} props @param {Props} [last] */
  function listen(node, props, last) {
    for (const name in props) {
      if (!name.startsWith("on")) continue;
      propsOf.set(node, props);
      if (!last || !(name in last)) node.addEventListener(name.slice(2), dispatch);
    }
    for (const name in last)
      if (!(name in props) && name.startsWith("on")) node.removeEventListener(name.slice(2), dispatch);
  }

  /** @type {Mount[]} */
  let mounts = [];
  root.replaceChildren();
  return (view) => {
    mounts = updateChildren(root, mounts, [view]);
    for (const arrive of arrivals.splice(0)) arrive();
  };
}

/**
 * A child without a key is known by its place, gaps included, so a sibling that comes or goes never replaces it.
 * @param {Child[]} children @param {string} path @param {[string, View | string][]} found
 */
function keyed(children, path, found) {
  children.forEach((child, index) => {
    if (Array.isArray(child)) keyed(child, `${path}${index}.`, found);
    else if (child && typeof child === "object") {
      found.push([child.props.key === undefined ? path + index : `${path}=${child.props.key}`, child]);
    } else if (child || child === 0) found.push([path + index, String(child)]);
  });
  return found;
}

/** Moving an element blurs it, so the others move around the one with focus. @param {Element} parent @param {Mount[]} mounts */
function arrange(parent, mounts) {
  let cursor = parent.firstChild;
  for (const { node } of mounts) {
    if (node === cursor || node.contains(document.activeElement)) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** @type {Map<string, {tag: string, classes: string, isWritten: boolean}>} */
const kinds = new Map();

/** @param {string} selector */
function kindOf(selector) {
  let kind = kinds.get(selector);
  if (!kind) {
    const [tag, ...classes] = selector.split(".");
    kind = { tag, classes: classes.filter(Boolean).join(" "), isWritten: WRITTEN.test(selector) };
    kinds.set(selector, kind);
  }
  return kind;
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/** @param {Element} node @param {Props} props @param {Props} [last] */
function setAttributes(node, props, last) {
  for (const name in last) if (!(name in props) && last[name] !== undefined) setAttribute(node, name, undefined);
  for (const name in props) if (props[name] !== last?.[name]) setAttribute(node, name, props[name]);
  for (const name in props.vars) /** @type {HTMLElement} */ (node).style.setProperty(`--${name}`, props.vars[name]);
}

/** @param {Element} node @param {string} name @param {any} value */
function setAttribute(node, name, value) {
  if (NOT_ATTRIBUTES.has(name) || name.startsWith("on")) return;
  if (value === undefined || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/**
 * A tick box or a list holds a person's choice during `click` and `input`, but a view only learns of it from `change`.
 * A drawing in between would write the old choice back.
 * @param {Event | undefined} event
 */
function isBeforeChange(event) {
  if (!event || event.eventPhase === Event.NONE) return false;
  const target = /** @type {Element} */ (event.target);
  return target.matches("[type=checkbox], [type=radio]") || (event.type === "input" && target.matches("select"));
}

/** The view has the last word on a tick box or a list, so a choice that it didn't take is not left showing. @param {Element} node @param {Props} props */
function setChosen(node, props) {
  if ("checked" in props) /** @type {HTMLInputElement} */ (node).checked = Boolean(props.checked);
  if (!("value" in props && node instanceof HTMLSelectElement)) return;
  const value = String(props.value ?? "");
  if (node.value !== value) node.value = value;
}

/** Text is written only when the view itself changes it. @param {Element} node @param {Props} props @param {Props} [last] */
function setTyped(node, props, last) {
  if (!("value" in props) || node instanceof HTMLSelectElement || (last && props.value === last.value)) return;
  const control = /** @type {HTMLInputElement} */ (node);
  const text = String(props.value ?? "");
  // "1.0" and "-0" are on the way to other numbers.
  const isSame = control.value === text || (control.value !== "" && Number(control.value) === props.value);
  if (!last || !isSame) control.value = text;
}
