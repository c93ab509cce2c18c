import {isScalar} from 'yaml';
import {BoundedYaml} from '../../files/bounded-yaml.js';
import {versionProblem, type Problem} from '../../files/schema-problems.js';
import {errorAt} from '../../files/yaml-position.js';
import {isMap} from '../../model/object.js';
import {UserError} from '../../model/user-error.js';
import {decodeYaml} from '../../files/yaml-file.js';
import {contradictionsInConfig} from './contradictions.js';
import {optionProblems} from './problems.js';
import {configSchema, VERSION, type Config} from './schema.js';

/** Throws a UserError with a `FILE:LINE: ` line for each mistake. */
export function parseConfig(bytes: Buffer, file: string): Config {
  const yaml = new BoundedYaml(decodeYaml(bytes), file, {uniqueKeys: true});
  const [document, second] = yaml.documents();
  if (!document) throw noKeys(file);
  const at = (offset: number, message: string): string =>
    `${file}:${yaml.lineAt(offset)}: ${message.replace(/(?<![.?])$/, '.')}`;
  const refuse = (problems: Problem[]): UserError => errorAt(yaml, document, file, problems);

  const [error] = document.errors;
  if (error) throw new UserError(at(error.pos[0], `this is not valid YAML: ${yaml.reasonOf(error)}`));
  if (second) {
    throw new UserError(at(second.range[0], 'a second document starts here. Keep one, and list several under targets'));
  }
  const data = keysOf(yaml.valueOf(document), file);
  const problem = versionProblem(data.version, VERSION);
  if (problem) throw refuse([{path: ['version'], message: problem}]);
  const parsed = configSchema.safeParse(data);
  if (!parsed.success) throw refuse(optionProblems(parsed.error, configSchema, data));
  const config = parsed.data;
  if (typeof config.kubernetesVersion === 'number') {
    // YAML reads 1.30 as 1.3.
    const node = document.get('kubernetesVersion', true);
    if (isScalar(node) && node.source) config.kubernetesVersion = node.source;
    else throw refuse([{path: ['kubernetesVersion'], message: 'put kubernetesVersion in quotes'}]);
  }
  const contradictions = contradictionsInConfig(config);
  if (contradictions.length > 0) throw refuse(contradictions);
  return config;
}

function noKeys(file: string): UserError {
  return new UserError(`${file} holds no keys. Start it with "version: ${VERSION}".`);
}

function keysOf(data: unknown, file: string): Record<string, unknown> {
  if (!isMap(data)) throw noKeys(file);
  if ('apiVersion' in data) {
    throw new UserError(`${file} is a Kubernetes manifest, not this tool's configuration. Pass --no-config.`);
  }
  return Object.fromEntries(Object.entries(data).filter(([key]) => !key.startsWith('x-')));
}
