import {basename, dirname, join} from 'node:path';
import type {Detector} from '../detector.js';
import type {Project} from '../project.js';

const NEEDS_KUBE = /^kube(?:\.\w+)?\s*=|^\[dependencies\.kube\]/m;

export const kubeRs: Detector = (project) => {
  if (!project.has('Cargo.toml')) return undefined;
  const binaries = project.find(/(?:^|\/)Cargo\.toml$/, NEEDS_KUBE).flatMap((file) => binariesOf(project, file));
  const generator = binaries.find((name) => /crd/i.test(name));
  const others = binaries.filter((name) => name !== generator);
  const main = others.find((name) => /operator|controller/.test(name)) ?? others[0];
  if (main === undefined) return undefined;
  const run = (name: string): string[] => ['cargo', 'run', '--quiet', '--bin', name];
  const keepsCrds = project.find(/\.ya?ml$/, /^kind: CustomResourceDefinition/m).length > 0;
  return {
    what: 'a kube-rs controller',
    command: run(main),
    groups: project
      .find(/\.rs$/)
      .flatMap((file) => /#\[kube\([^\]]*?\bgroup\s*=\s*"([^"]+)"/.exec(project.read(file))?.[1] ?? []),
    ...(generator && !keepsCrds && {build: `${run(generator).join(' ')} > crd.yaml`, generatedCrds: 'crd.yaml'}),
  };
};

/** Those that the manifest declares, and those that Cargo finds by itself. */
function binariesOf(project: Project, manifest: string): string[] {
  const tables = project.read(manifest).split(/^(?=\[)/m);
  const namesIn = (header: string): string[] =>
    tables
      .filter((table) => table.startsWith(header))
      .flatMap((table) => /^name\s*=\s*"([^"]+)"/m.exec(table)?.[1] ?? []);
  const source = join(dirname(manifest), 'src');
  const isDeclared = tables.some((table) => table.startsWith('[[bin]]') && table.includes('src/main.rs'));
  return [
    ...(project.has(join(source, 'main.rs')) && !isDeclared ? namesIn('[package]') : []),
    ...namesIn('[[bin]]'),
    ...project.find(/\.rs$/).flatMap((file) => (dirname(file) === join(source, 'bin') ? basename(file, '.rs') : [])),
  ];
}
