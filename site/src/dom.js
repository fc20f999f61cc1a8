/**
 * An element that the page's markup is known to have.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [_kind]
 */
export const element = (id, _kind) => /** @type {Kind} */ (document.getElementById(id));

/**
 * The value of a group of radio buttons.
 * @param {string} name
 */
export const chosen = (name) => /** @type {HTMLInputElement} */ (element(name).querySelector(':checked')).value;

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}
