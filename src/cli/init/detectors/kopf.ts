import {dirname, join, relative} from 'node:path';
import type {Detector} from '../detector.js';
import {isForTests, type Project} from '../project.js';

export const kopf: Detector = (project) => {
  const all = project.find(/\.py$/, /^@kopf\.(?:on\.|timer|daemon)/m).filter((file) => !isForTests(file));
  const own = all.filter((file) => !/^(?:examples?|docs)\//.test(file));
  if (own.length === 0) return undefined;
  // A file in a package may import its neighbours, so it is loaded as a module.
  const roots = new Set(
    own.filter((file) => importRoot(project, file) !== dirname(file)).map((file) => importRoot(project, file)),
  );
  const handlers = own.flatMap((file) => {
    const root = importRoot(project, file);
    const module = relative(root, file).replace(/(?:\/__init__)?\.py$/, '');
    return root === dirname(file) ? [file] : ['-m', module.replaceAll('/', '.')];
  });
  const path = roots.size > 0 ? ['env', `PYTHONPATH=${[...roots].join(':')}`] : [];
  return {
    what: 'a kopf operator',
    command: [...path, ...executable(project), 'run', '--standalone', '--all-namespaces', ...handlers],
  };
};

/** The folder above a file's outermost package. */
function importRoot(project: Project, file: string): string {
  let folder = dirname(file);
  while (folder !== '.' && project.has(join(folder, '__init__.py'))) folder = dirname(folder);
  return folder;
}

function executable(project: Project): string[] {
  if (project.has('uv.lock')) return ['uv', 'run', 'kopf'];
  if (project.has('poetry.lock')) return ['poetry', 'run', 'kopf'];
  return [['.venv/bin/kopf', 'venv/bin/kopf'].find((path) => project.has(path)) ?? 'kopf'];
}
