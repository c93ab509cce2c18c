import {dirname} from 'node:path';
import {isForTests, type Project} from './project.js';

/** What a YAML file holds, judged from its text. It is not parsed, since a project's CRDs can be many megabytes. */
export interface ManifestFile {
  path: string;
  text: string;
  types: Array<{group: string; kind: string}>;
  isTemplate: boolean;
}

const CRD = 'CustomResourceDefinition';
const ACCESS = /^(?:ServiceAccount|(?:Cluster)?Role(?:Binding)?)$/;

export function manifestFilesOf(project: Project): ManifestFile[] {
  return project.find(/\.ya?ml$/).map((path) => {
    const text = project.read(path);
    const types = text.split(/^---/m).flatMap((document) => {
      const [apiVersion, kind] = [
        /^apiVersion: *["']?([\w./-]+)/m.exec(document),
        /^kind: *["']?(\w+)/m.exec(document),
      ];
      return apiVersion?.[1] && kind?.[1] ? {group: apiVersion[1].replace(/\/?[^/]*$/, ''), kind: kind[1]} : [];
    });
    return {
      path,
      text,
      types,
      isTemplate: /(?:^|\/)templates\//.test(path) || /(?:^|: |- ) *\{\{/m.test(text.replace(/^ {8,}.*/gm, '')),
    };
  });
}

function holds({types}: ManifestFile, kind: RegExp | string): boolean {
  return types.some((type) => (typeof kind === 'string' ? type.kind === kind : kind.test(type.kind)));
}

/** The API groups of the project's CRDs, wherever they are kept. */
export function groupsIn(files: ManifestFile[]): string[] {
  const crds = files.filter((file) => holds(file, CRD));
  // Tests keep copies of other projects' CRDs.
  const own = crds.filter(({path}) => !isForTests(path));
  return (own.length > 0 ? own : crds).flatMap(({text}) =>
    [...text.matchAll(/^ {2,4}group: *["']?([\w-]+\.[\w.-]+)/gm)].flatMap(([, group]) => group ?? []),
  );
}

/** The files with CRDs in the one folder that is most likely to be the project's own. */
export function crdFiles(files: ManifestFile[]): string[] {
  const all = files.filter((file) => holds(file, CRD) && !file.isTemplate && /^\s+names:/m.test(file.text));
  const own = all.filter(({path}) => !isForTests(path));
  const first = own.find(({types}) => types.every(({kind}) => kind === CRD)) ?? own[0] ?? all[0];
  const beside = all.filter(({path}) => first && dirname(path) === dirname(first.path));
  // A folder may hold two forms of one CRD.
  const nameOf = ({text}: ManifestFile): string | undefined => /^ {2,4}name: *["']?(\w+\.[\w.-]+)/m.exec(text)?.[1];
  return beside
    .filter((file) => beside.find((other) => nameOf(other) === nameOf(file)) === file || !nameOf(file))
    .map(({path}) => path);
}

/** The operator's workload and its RBAC, where they are plain files in one folder. */
export function installationFiles(files: ManifestFile[]): string[] {
  const plain = files.filter(({path, isTemplate}) => !isTemplate && !isForTests(path));
  const isWorkload = (file: ManifestFile): boolean =>
    holds(file, /^(?:Deployment|StatefulSet)$/) && /^\s+serviceAccount(?:Name)?:/m.test(file.text);
  const beside = ({path}: ManifestFile): ManifestFile[] => plain.filter((file) => dirname(file.path) === dirname(path));
  const workload = plain.find((file) => isWorkload(file) && beside(file).some((each) => holds(each, /RoleBinding$/)));
  if (!workload) return [];
  if (holds(workload, /RoleBinding$/)) return [workload.path];
  return [...beside(workload).filter((file) => holds(file, ACCESS) && !isWorkload(file)), workload].map(
    ({path}) => path,
  );
}
