import type {ObjectRef} from '../model/object.js';
import type {V1Container, V1KeyToPath, V1PodSpec, V1Volume} from '../model/pod-spec.js';

/** How a container gets a key. Only a `volume` is brought up to date while it runs. */
export type ConfigUse = 'env' | 'subPath' | 'init' | 'volume';

/** A key of a ConfigMap or Secret. */
export interface ConfigKey extends Pick<ObjectRef, 'kind' | 'name'> {
  key: string;
}

/** The ways in which a Pod's containers get the key. */
export function usesOf(
  {containers = [], initContainers = [], volumes = []}: V1PodSpec,
  config: ConfigKey,
): ConfigUse[] {
  const usesIn = (container: V1Container): ConfigUse[] => [
    ...(isInEnv(container, config) ? (['env'] as const) : []),
    ...(container.volumeMounts ?? []).flatMap(({name, subPath, subPathExpr}): ConfigUse[] => {
      const files = volumes.flatMap((volume) => (volume.name === name ? filesOf(volume, config) : []));
      // Which file an expression names is known only on the node.
      if (files.length === 0 || subPathExpr) return [];
      if (!subPath) return ['volume'];
      return files.some((file) => `${file}/`.startsWith(`${subPath.replace(/\/$/, '')}/`)) ? ['subPath'] : [];
    }),
  ];
  const sidecars = initContainers.filter(({restartPolicy}) => restartPolicy === 'Always');
  const uses = [...containers, ...sidecars].flatMap(usesIn);
  if (uses.length > 0) return [...new Set(uses)];
  return initContainers.some((container) => usesIn(container).length > 0) ? ['init'] : [];
}

function isInEnv({env = [], envFrom = []}: V1Container, {kind, name, key}: ConfigKey): boolean {
  const isSecret = kind === 'Secret';
  const single = env.map(({valueFrom}) => (isSecret ? valueFrom?.secretKeyRef : valueFrom?.configMapKeyRef));
  return (
    single.some((ref) => ref?.name === name && ref.key === key) ||
    envFrom.some(
      ({secretRef, configMapRef, prefix = ''}) =>
        // A variable in `env` hides one from `envFrom`.
        (isSecret ? secretRef : configMapRef)?.name === name && !env.some((each) => each.name === prefix + key),
    )
  );
}

/** The paths in the volume at which the key appears. */
function filesOf({configMap, secret, projected}: V1Volume, {kind, name, key}: ConfigKey): string[] {
  const own = {configMap, secret: secret && {...secret, name: secret.secretName}};
  return [own, ...(projected?.sources ?? [])].flatMap((each) => {
    const source: {name?: string; items?: V1KeyToPath[]} | undefined = kind === 'Secret' ? each.secret : each.configMap;
    if (source?.name !== name) return [];
    return source.items?.length ? source.items.flatMap((item) => (item.key === key ? item.path : [])) : [key];
  });
}
