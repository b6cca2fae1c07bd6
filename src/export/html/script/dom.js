// Builds elements. Text only ever becomes text nodes, so nothing in the data can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes a string is the class; a function listens to the event that its key names
 * @param {...Content} content
 */
export function html(tag, attributes, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes
 * @param {...Content} content
 */
export function svg(tag, attributes, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {string | Attributes} attributes
 * @param {Content} content
 */
function furnish(element, attributes, content) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : String(value));
  }
  add(element, content);
  return element;
}

/** @param {Element} element @param {Content} content */
function add(element, content) {
  if (Array.isArray(content)) for (const part of content) add(element, part);
  else if (content) element.append(content);
}

/** @param {Element} element @param {...Content} content */
export function fill(element, ...content) {
  element.replaceChildren();
  add(element, content);
}

/** @param {Content[]} parts @param {string} separator @returns {Content[]} */
export function joined(parts, separator) {
  return parts.filter(Boolean).map((part, place) => [place > 0 && separator, part]);
}

/** @param {string} name @param {Record<string, unknown>} modifiers those that are truthy are added */
export function classes(name, modifiers) {
  return [name, ...Object.keys(modifiers).filter((modifier) => modifiers[modifier])].join(" ");
}

/** Makes an element that cannot be a `button` work as one by keyboard. */
export const AS_BUTTON = {
  role: "button",
  tabindex: 0,
  keydown: (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.target?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  },
};

/** Whether to draw charts for a phone. The styles change at the same width. */
export const narrowScreen = matchMedia("screen and (max-width: 44rem)");
