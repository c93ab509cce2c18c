import {readdir, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {BoundedYaml} from '../../../files/bounded-yaml.js';
import {problemsOf, versionProblem, type Problem} from '../../../files/schema-problems.js';
import {decodeYaml, readYamlFile} from '../../../files/yaml-file.js';
import {errorAt} from '../../../files/yaml-position.js';
import {isMap} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import {PLAN_VERSION} from '../../../model/plan.js';
import {UserError} from '../../../model/user-error.js';
import {cannotRead} from '../subject/manifest-text.js';
import {planSchema, type CheckedPlan} from './format.js';

/** A plan as `--plan` gave it. */
export interface GivenPlan {
  name: string;
  plan: CheckedPlan;
  /** An error that names the file, and the line of what is at `path`. */
  refuse(path: Path, message: string): UserError;
}

const PLAN_FILE = /^[^.].*\.(?:ya?ml|json)$/i;

/** Each source is a file, a folder of files, or the text of a plan. */
export async function readPlans(sources: string[], signal?: AbortSignal): Promise<GivenPlan[]> {
  const plans: GivenPlan[] = [];
  for (const source of sources) {
    if (source.startsWith('{')) plans.push(...parsePlans(source, '--plan'));
    else {
      try {
        for (const file of await filesOf(source))
          plans.push(...parsePlans(decodeYaml(await readYamlFile(file, file, signal)), file));
      } catch (error) {
        signal?.throwIfAborted();
        cannotRead(source, error, '--plan');
      }
    }
  }
  return plans;
}

async function filesOf(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => PLAN_FILE.test(name)).sort();
  if (names.length === 0) throw new UserError(`${path} holds no plan. Give --plan a .yaml file, or a folder of them.`);
  return names.map((name) => join(path, name));
}

/** One for each YAML document. Throws a UserError with a `FILE:LINE: ` line for each mistake. */
export function parsePlans(text: string, file: string): GivenPlan[] {
  const yaml = new BoundedYaml(text, file, {uniqueKeys: true});
  const all = yaml.documents();
  const [error] = all.flatMap(({errors}) => errors);
  if (error)
    throw new UserError(`${file}:${yaml.lineAt(error.pos[0])}: this is not valid YAML: ${yaml.reasonOf(error)}.`);
  const documents = all.filter((document) => yaml.valueOf(document) !== null);
  if (documents.length === 0) throw new UserError(`${file} is empty. A plan has "version: ${PLAN_VERSION}" and steps.`);
  return documents.map((document, index) => {
    const data = yaml.valueOf(document);
    const problems = problemsIn(data);
    if (problems.length > 0) throw errorAt(yaml, document, file, problems);
    return {
      name: documents.length > 1 ? `${file} (plan ${index + 1})` : file,
      plan: planSchema.parse(data),
      refuse: (path, message) => errorAt(yaml, document, file, [{path, message}]),
    };
  });
}

function problemsIn(data: unknown): Problem[] {
  if (!isMap(data)) return [{path: [], message: `a plan is a map, with "version: ${PLAN_VERSION}" and steps`}];
  if ('apiVersion' in data) return [{path: [], message: 'this is a Kubernetes manifest, not a plan. Give it with -f'}];
  const problem = versionProblem(data.version, PLAN_VERSION);
  if (problem !== undefined) return [{path: ['version'], message: problem}];
  const issues = planSchema.safeParse(data).error?.issues ?? [];
  const malformed = (Array.isArray(data.steps) ? data.steps : []).flatMap((step, index): Problem[] => {
    if (isMap(step) && Object.keys(step).length === 1) return [];
    return [{path: ['steps', index], message: 'a step is one name and its value, as in "- wait: settled"'}];
  });
  return malformed.length > 0 ? malformed : issues.flatMap((issue) => problemsOf(issue, data, planSchema));
}
