export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Strings become text nodes, so nothing from the cluster is ever parsed as HTML. */
export function element(tag: string, className: string, ...children: Array<Node | string>): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function seconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(3))}s`;
}
