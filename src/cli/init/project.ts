import {existsSync, readdirSync, readFileSync, statSync, type Dirent} from 'node:fs';
import {join} from 'node:path';
import {LIMITS} from '../../model/limits.js';
import {decodeYaml} from '../../files/yaml-file.js';

const MOST_FOLDERS = 5000;
/** Other people's code, and build output. */
const NOT_OWN = /^(?:\..*|node_modules|vendor|third[_-]party|target|testdata|__pycache__)$/;
const FOR_TESTS = /(?:^|\/)(?:tests?|e2e|hack)[/_]|_test\.\w+$/;

/** A project's own files, by their paths from its root. What cannot be read counts as empty. */
export class Project {
  /** The nearest to the root come first. */
  readonly #paths: string[] = [];
  readonly #texts = new Map<string, string>();

  constructor(readonly root: string) {
    const folders = ['.'];
    for (const [index, folder] of folders.entries()) {
      if (index === MOST_FOLDERS) break;
      const entries = entriesOf(join(root, folder));
      if (index > 0 && entries.some(({name}) => name === 'pyvenv.cfg')) continue;
      for (const entry of entries.filter(({name}) => !NOT_OWN.test(name))) {
        (entry.isDirectory() ? folders : this.#paths).push(join(folder, entry.name));
      }
    }
  }

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  /** The files whose path matches and, if a second pattern is given, whose text does too. */
  find(path: RegExp, text?: RegExp): string[] {
    return this.#paths.filter((each) => path.test(each) && (text?.test(this.read(each)) ?? true));
  }

  read(path: string): string {
    const text = this.#texts.get(path) ?? textOf(join(this.root, path));
    this.#texts.set(path, text);
    return text;
  }
}

export function isForTests(path: string): boolean {
  return FOR_TESTS.test(path);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, {withFileTypes: true}).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LIMITS.yamlFile ? decodeYaml(readFileSync(file)) : '';
  } catch {
    return '';
  }
}
