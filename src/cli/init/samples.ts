import {basename, dirname} from 'node:path';
import type {ManifestFile} from './manifest-files.js';
import {isForTests} from './project.js';

const KUBEBUILDER_SAMPLES = 'config/samples';
const MEANT_TO_FAIL = /illegal|invalid|broken|fail|error|(?:^|[-_.])bad/i;

/** Kubebuilder's folder of samples, else the shortest sample of each kind in the most likely folder. */
export function samplesIn(files: ManifestFile[], groups: string[]): string[] {
  const kindsIn = ({types}: ManifestFile): string[] =>
    types.filter(({group}) => groups.includes(group)).map(({kind}) => kind);
  const all = files.filter(
    (file) => kindsIn(file).length > 0 && !file.isTemplate && !MEANT_TO_FAIL.test(basename(file.path)),
  );
  if (all.some(({path}) => dirname(path) === KUBEBUILDER_SAMPLES)) return [KUBEBUILDER_SAMPLES];
  const [best] = all.toSorted((a, b) => rank(a) - rank(b));
  const beside = all.filter(({path}) => best && dirname(path) === dirname(best.path));
  const shortestFirst = beside.toSorted((a, b) => lengthOf(a) - lengthOf(b));
  const chosen = beside.flatMap(kindsIn).map((kind) => shortestFirst.find((file) => kindsIn(file).includes(kind)));
  return beside.filter((file) => chosen.includes(file)).map(({path}) => path);
}

/** In lines that are not comments. */
function lengthOf({text}: ManifestFile): number {
  return text.match(/^ *[^\s#]/gm)?.length ?? 0;
}

/** A lower rank is more likely. Folders of equal rank stay in the project's order, nearest to the root first. */
function rank({path}: ManifestFile): number {
  if (isForTests(path)) return 3;
  if (/hello|basic|simple|minimal|quick-?start/.test(path)) return 0;
  return /sample|example/.test(path) ? 1 : 2;
}
