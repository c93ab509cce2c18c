import {resolve} from 'node:path';
import * as z from 'zod/mini';
import {BoundedYaml} from '../files/bounded-yaml.js';
import {findOnPath} from '../files/executable.js';
import {decodeYaml, readYamlFile} from '../files/yaml-file.js';
import {isMap} from '../model/object.js';
import {messageOf, UserError} from '../model/user-error.js';
import {inKubeFolder} from './kubeconfig.js';

const POLICY_KEY = /^credential.?plugin/i;

const text = z.nullish(z.string());
/** Strict, so that a misspelt key is not taken for no policy. */
const preferenceSchema = z.strictObject({
  credentialPluginPolicy: z.nullish(z.enum(['', 'AllowAll', 'DenyAll', 'Allowlist'])),
  // kubectl 1.35 has `name`, and later ones `command`.
  credentialPluginAllowlist: z.nullish(z.array(z.object({command: text, name: text}))),
});

type Preference = z.infer<typeof preferenceSchema>;

/**
 * Throws unless kubectl's preferences let this credential plugin run. Where a list allows it, gives the path that was
 * checked, since the kubeconfig can give the plugin a PATH of its own. `flag` is --kuberc.
 */
export async function allowedCommand(
  command: string,
  flag: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const off = env.KUBERC === 'off' ? 'KUBERC=off' : env.KUBECTL_KUBERC === 'false' && 'KUBECTL_KUBERC=false';
  if (off && flag) throw new UserError(`${off} turns off the kuberc that --kuberc names. Remove one of them.`);
  if (off) return command;
  const named = flag || env.KUBERC;
  const path = named || inKubeFolder('kuberc', env);
  if (path === undefined) return command;
  const locate = (each: string): string => (each.includes('/') ? resolve(each) : (findOnPath(each, env) ?? each));
  const preferences = await readPreferences(path, Boolean(named));
  for (const {credentialPluginPolicy: policy, credentialPluginAllowlist: list} of preferences) {
    if (Boolean(list) !== (policy === 'Allowlist'))
      throw new UserError(
        `${path} must have both "credentialPluginPolicy: Allowlist" and a credentialPluginAllowlist, or neither.`,
      );
    const isListed = list?.some((entry) => locate(entry.command || entry.name || '') === locate(command));
    if (policy !== 'DenyAll' && isListed !== false) continue;
    const fix = list ? 'add it to credentialPluginAllowlist' : 'change credentialPluginPolicy from DenyAll';
    throw new UserError(`${path} does not allow the credential plugin ${command}. If you trust it, ${fix}.`);
  }
  if (!preferences.some(({credentialPluginAllowlist}) => credentialPluginAllowlist)) return command;
  if (locate(command).includes('/')) return locate(command);
  throw new UserError(`The kubeconfig's credential plugin ${command} was not found. Install it.`);
}

/** A file that can't be read may hold a policy, so that is an error. */
async function readPreferences(path: string, mustExist: boolean): Promise<Preference[]> {
  const name = `The kuberc ${path}`;
  const bytes = await readYamlFile(resolve(path), name).catch((error: NodeJS.ErrnoException) => {
    if (['ENOENT', 'ENOTDIR'].includes(error.code ?? '') && !mustExist) return Buffer.alloc(0);
    throw new UserError(`Cannot read the kuberc ${path}: ${messageOf(error)}. Fix it, or set KUBERC=off.`);
  });
  const yaml = new BoundedYaml(decodeYaml(bytes), name);
  const documents = yaml.validDocuments().map((document) => yaml.valueOf(document));
  return documents.filter(isMap).map((document) => {
    const policy = Object.fromEntries(Object.entries(document).filter(([key]) => POLICY_KEY.test(key)));
    const {data, error} = preferenceSchema.safeParse(policy);
    if (data) return data;
    const [issue] = error.issues;
    const what =
      issue?.code === 'unrecognized_keys'
        ? `the unknown key ${issue.keys[0]}`
        : `a wrong value at ${issue?.path.join('.')}`;
    throw new UserError(`${name} has ${what}. Fix it, or set KUBERC=off.`);
  });
}
