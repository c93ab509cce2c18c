import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, it} from 'vitest';
import {root} from './page.js';

const docs = readdirSync(join(root, 'docs'), {recursive: true, encoding: 'utf8'});
const pages = ['README.md', ...docs.filter((name) => name.endsWith('.md')).map((name) => join('docs', name))];

const withoutBlocks = (markdown: string) => markdown.replace(/^ *```[^]*?^ *```/gm, '');

function relativeLinks(markdown: string) {
  const prose = withoutBlocks(markdown).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"/gm)]
    .map(([, inline, reference, html]) => (inline ?? reference ?? html)!)
    .filter((link) => !/^[a-z]+:/.test(link));
}

/** As GitHub makes them from headings. */
function anchorsOf(file: string) {
  return [...withoutBlocks(readFileSync(file, 'utf8')).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function brokenLinks(page: string, markdown: string) {
  return relativeLinks(markdown).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(root, dirname(page), decodeURI(path)) : join(root, page);
    return !existsSync(file) || (anchor !== undefined && file.endsWith('.md') && !anchorsOf(file).includes(anchor));
  });
}

it.each(pages)('resolves every relative link in %s', (page) => {
  expect(brokenLinks(page, readFileSync(join(root, page), 'utf8'))).toEqual([]);
});

it('would notice a missing file, picture or heading', () => {
  const markdown = '[a](rules.md#episodes) [`b`](gone.md) ![c](gone.png) [d](rules.md#gone) `[e](code.md)`';
  expect(brokenLinks('docs/ci.md', markdown)).toEqual(['gone.md', 'gone.png', 'rules.md#gone']);
});
