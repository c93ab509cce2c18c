import {homedir} from 'node:os';
import {basename, delimiter, dirname, join, resolve} from 'node:path';
import * as z from 'zod/mini';
import {BoundedYaml} from '../files/bounded-yaml.js';
import {messageOf, UserError} from '../model/user-error.js';
import {decodeYaml, readYamlFile} from '../files/yaml-file.js';

/** To kubectl, null and the empty string both mean "not set". */
const unsetIfEmpty = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.optional(
    z.pipe(
      z.transform((value): unknown => (value === null || value === '' ? undefined : value)),
      z.optional(schema),
    ),
  );
const text = unsetIfEmpty(z.string());
/** kubectl reads YAML 1.1, in which yes, no, on and off are booleans too. */
const flag = unsetIfEmpty(
  z.union([z.boolean(), z.stringbool({truthy: ['y', 'yes', 'on'], falsy: ['n', 'no', 'off']})]),
);
const list = <Item extends z.ZodMiniType>(item: Item) => unsetIfEmpty(z.array(item));

const clusterSchema = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: list(z.object({name: z.string(), extension: z.optional(z.unknown())})),
});

const execSchema = z.object({
  apiVersion: z.string(),
  command: z.string(),
  args: list(z.string()),
  env: list(z.object({name: z.string(), value: text})),
  installHint: text,
  interactiveMode: text,
  provideClusterInfo: flag,
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': list(z.string()),
  'as-user-extra': unsetIfEmpty(z.record(z.string(), z.array(z.string()))),
  exec: unsetIfEmpty(execSchema),
  'auth-provider': unsetIfEmpty(z.object({name: z.string(), config: unsetIfEmpty(z.record(z.string(), z.string()))})),
});

const contextSchema = z.object({cluster: text, user: text, namespace: text});

const fileSchema = z.object({
  kind: unsetIfEmpty(z.literal('Config')),
  'current-context': text,
  clusters: list(z.object({name: z.string(), cluster: unsetIfEmpty(clusterSchema)})),
  users: list(z.object({name: z.string(), user: unsetIfEmpty(userSchema)})),
  contexts: list(z.object({name: z.string(), context: unsetIfEmpty(contextSchema)})),
});

type KubeconfigFile = z.infer<typeof fileSchema>;
export type ClusterConfig = z.infer<typeof clusterSchema>;
export type UserConfig = z.infer<typeof userSchema>;
export type ExecConfig = z.infer<typeof execSchema>;

/** The file that defines a user, and its name there. */
export interface UserSource {
  path: string;
  name: string;
}

/** Every file merged into one, with absolute paths. */
export interface Kubeconfig {
  /** The paths that were tried. `found` has those that exist. */
  searched: string[];
  found: string[];
  currentContext?: string;
  clusters: Map<string, ClusterConfig>;
  users: Map<string, UserConfig>;
  userSources: Map<string, UserSource>;
  contexts: Map<string, z.infer<typeof contextSchema>>;
}

/**
 * Reads the named file, else those in KUBECONFIG, else ~/.kube/config. As in kubectl, the first file to define a name
 * or a current context wins. The client library lets the last win, which could send a write to the wrong cluster.
 */
export async function loadKubeconfig(explicit: string | undefined, env: NodeJS.ProcessEnv): Promise<Kubeconfig> {
  const searched = explicit ? [explicit] : defaultPaths(env);
  const merged: Kubeconfig = {
    searched,
    found: [],
    clusters: new Map(),
    users: new Map(),
    userSources: new Map(),
    contexts: new Map(),
  };
  for (const path of searched) {
    let source: string;
    try {
      source = decodeYaml(await readYamlFile(resolve(path), `The kubeconfig ${path}`));
    } catch (error) {
      if (error instanceof UserError) throw error;
      const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      if (missing && !explicit) continue;
      throw new UserError(
        missing
          ? `The kubeconfig ${path} does not exist. Check --kubeconfig.`
          : `Cannot read the kubeconfig ${path}: ${messageOf(error)}`,
      );
    }
    const file = parse(source, path);
    const folder = dirname(resolve(path));
    merged.found.push(path);
    merged.currentContext ??= file['current-context'];
    for (const {name, cluster = {}} of file.clusters ?? []) {
      keepFirst(merged.clusters, name, {...cluster, ...absolutePaths(folder, cluster, ['certificate-authority'])});
    }
    for (const {name, user = {}} of file.users ?? []) {
      keepFirst(merged.users, name, withAbsolutePaths(folder, user));
      keepFirst(merged.userSources, name, {path: resolve(path), name});
    }
    for (const {name, context = {}} of file.contexts ?? []) keepFirst(merged.contexts, name, context);
  }
  return merged;
}

function defaultPaths(env: NodeJS.ProcessEnv): string[] {
  if (env.KUBECONFIG) return [...new Set(env.KUBECONFIG.split(delimiter).filter(Boolean))];
  const path = inKubeFolder('config', env);
  return path === undefined ? [] : [path];
}

export function inKubeFolder(name: string, env: NodeJS.ProcessEnv): string | undefined {
  try {
    return join(env.HOME || homedir(), '.kube', name);
  } catch {
    // A container's user may have neither HOME nor a passwd entry.
    return undefined;
  }
}

/** Messages give a position and never quote the file, which holds credentials. */
function parse(source: string, path: string): KubeconfigFile {
  const yaml = new BoundedYaml(source, `The kubeconfig ${path}`);
  // Like kubectl, read no further than the first document.
  const [document] = yaml.validDocuments();
  const result = fileSchema.safeParse((document && yaml.valueOf(document)) ?? {});
  if (result.success) return withDistinctNames(result.data, path);
  const field = result.error.issues[0]?.path.join('.');
  throw new UserError(
    `${path} is not a valid kubeconfig: ${field ? `${field} is missing or has the wrong type` : 'it is not a map'}.`,
  );
}

function withDistinctNames(file: KubeconfigFile, path: string): KubeconfigFile {
  for (const key of ['clusters', 'users', 'contexts'] as const) {
    const names = new Set<string>();
    for (const {name} of file[key] ?? []) {
      if (names.has(name)) throw new UserError(`The kubeconfig ${path} has two ${key} named "${name}". Remove one.`);
      names.add(name);
    }
  }
  return file;
}

function keepFirst<Value>(entries: Map<string, Value>, name: string, value: Value): void {
  if (!entries.has(name)) entries.set(name, value);
}

/** A relative path is resolved against the folder of the kubeconfig that contains it. */
function absolutePaths<Key extends string>(folder: string, entry: Partial<Record<Key, string>>, keys: Key[]): object {
  return Object.fromEntries(keys.flatMap((key) => (entry[key] ? [[key, resolve(folder, entry[key])]] : [])));
}

function withAbsolutePaths(folder: string, user: UserConfig): UserConfig {
  const {exec} = user;
  return {
    ...user,
    ...absolutePaths(folder, user, ['client-certificate', 'client-key', 'tokenFile']),
    // A bare command is looked up on PATH instead.
    exec: exec && basename(exec.command) !== exec.command ? {...exec, command: resolve(folder, exec.command)} : exec,
  };
}
