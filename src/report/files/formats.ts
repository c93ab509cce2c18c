import type {Format} from './format.js';

/** By extension. Each is loaded only when it is asked for. */
export const FORMATS = new Map<string, () => Promise<Format>>([
  ['.json', async () => new (await import('./json.js')).JsonReport()],
  ['.xml', async () => new (await import('./junit.js')).JunitReport()],
  ['.md', async () => new (await import('./markdown.js')).MarkdownReport()],
  ['.html', async () => new (await import('../html/html.js')).HtmlReport()],
]);
