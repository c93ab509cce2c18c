import {downwardValue} from './downward-api.js';
import type {Container, FindData, OperatorPod} from './pod.js';

type Variables = Record<string, string | undefined>;

/** The container's variables, in the kubelet's order. Those in `overrides` win, in `$(NAME)` too. */
export function variablesOf(pod: OperatorPod, find: FindData, overrides: Variables): Record<string, string> {
  const variables: Record<string, string> = {};
  const set = (name: string, value: string | undefined): void => {
    const chosen = overrides[name] ?? value;
    if (chosen !== undefined) variables[name] = chosen;
  };
  for (const {prefix, configMapRef, secretRef} of pod.container.envFrom) {
    const data = configMapRef
      ? find({kind: 'ConfigMap', ...configMapRef})
      : secretRef && find({kind: 'Secret', ...secretRef});
    for (const [key, value] of data ?? []) set(`${prefix ?? ''}${key}`, value.toString());
  }
  for (const {name, value, valueFrom} of pod.container.env) {
    const ref = valueFrom?.configMapKeyRef ?? valueFrom?.secretKeyRef;
    const kind = valueFrom?.configMapKeyRef ? 'ConfigMap' : 'Secret';
    if (ref) set(name, find({kind, name: ref.name})?.get(ref.key)?.toString());
    else set(name, valueFrom ? downwardValue(pod, valueFrom) : expand(value ?? '', variables));
  }
  return variables;
}

/** The container's arguments, with any flags that its `command` has after the program. */
export function argumentsOf({command: [program = '', ...rest], args}: Container, variables: Variables): string[] {
  const hasFlags = rest[0]?.startsWith('-') && !/(?:^|\/)(?:(?:ba|a|da)?sh|java|python[\d.]*|node)$/.test(program);
  return [...(hasFlags ? rest : []), ...args].map((word) => expand(word, variables));
}

/** `$$` is a dollar sign, and an unknown `$(NAME)` stays as it is. */
function expand(text: string, variables: Variables): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (whole, name?: string) =>
    name === undefined ? '$' : ((Object.hasOwn(variables, name) ? variables[name] : undefined) ?? whole),
  );
}
