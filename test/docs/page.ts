import {join} from 'node:path';
import {format, resolveConfig} from 'prettier';
import {expect} from 'vitest';

export const root = join(import.meta.dirname, '../..');
export const REGENERATE = 'npx vitest run --project main test/docs -u';

/** Fails if the page is not this text, once formatted. With `-u`, writes it. */
export async function expectPage(name: string, markdown: string) {
  const filepath = join(root, 'docs', name);
  const formatted = await format(markdown, {...(await resolveConfig(filepath)), filepath});
  await expect(formatted, `docs/${name} is stale. Run: ${REGENERATE}`).toMatchFileSnapshot(filepath);
}
