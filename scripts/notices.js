// The licence notices of the packages whose code is in the bundles, going by esbuild's record of what it wrote.
import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';

export const NOTICES = 'THIRD-PARTY-NOTICES.txt';

export function noticesOf(root, metafiles) {
  const folders = metafiles
    .flatMap(({outputs}) => Object.values(outputs))
    .flatMap(({inputs}) => Object.entries(inputs))
    .filter(([, {bytesInOutput}]) => bytesInOutput > 0)
    .flatMap(([path]) => /^(?:\(disabled\):)?(.*node_modules\/(?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(join(root, folder))));
  return ['kubectl-reconcile contains code from these packages.\n', ...[...notices].sort()].join(
    `\n${'='.repeat(80)}\n`,
  );
}

function noticeOf(folder) {
  const {name, version, license, author} = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[sc]e|copying|notice)/i.test(file))
    .sort()
    .flatMap((file) => textsAt(join(folder, file)));
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} ${version} is in a bundle, but states no licence. Don't import it.`);
    texts.push(`The package has no licence file. Its author: ${author?.name ?? author ?? 'not given'}.`);
  }
  return `${name} ${version} (${license?.type ?? license ?? 'see below'})\n\n${texts.join('\n\n')}\n`;
}

function textsAt(path) {
  if (!statSync(path).isDirectory()) return [readFileSync(path, 'utf8').trim()];
  return readdirSync(path)
    .sort()
    .flatMap((file) => textsAt(join(path, file)));
}
