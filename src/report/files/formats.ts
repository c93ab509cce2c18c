import type {Format} from './format.js';

/** Each is loaded only when it is asked for. `name` is for a format that its extension doesn't identify. */
const LIST: Array<{extension: string; name?: string; load: () => Promise<Format>}> = [
  {extension: '.json', load: async () => new (await import('./json.js')).JsonReport()},
  {extension: '.xml', name: 'JUnit', load: async () => new (await import('./junit.js')).JunitReport()},
  {extension: '.md', load: async () => new (await import('./markdown.js')).MarkdownReport()},
  {extension: '.html', load: async () => new (await import('./html.js')).HtmlReport()},
];

/** The loader of each format, by extension. */
export const FORMATS = new Map(LIST.map(({extension, load}) => [extension, load]));

const choices = LIST.map(({extension, name}) => (name ? `${extension} (${name})` : extension));

/** For help and the config schema: `.json, .xml (JUnit) or .md`. */
export const FORMAT_CHOICES = `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;
