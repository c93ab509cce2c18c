import {UserError} from '../model/user-error.js';

/** Items of kube-controller-manager's `--controllers`. Empty means that it doesn't run. */
export type ControllerList = string[];

export function parseControllers(text = '*'): ControllerList {
  const list = text.split(',').map((item) => item.trim());
  if (list.length === 1 && list[0] === 'none') return [];
  if (list.some((item) => item === 'none' || !/^(\*|-?[a-z][a-z0-9-]*)$/.test(item))) {
    throw new UserError(`Can't read --controllers "${text}". Give a list such as '*,-deployment', or just none.`);
  }
  if (list.every((item) => item.startsWith('-'))) {
    throw new UserError(`--controllers "${text}" turns nothing on. For all the others, give '*,${list.join(',')}'.`);
  }
  return list;
}

/** Whether a controller that is on by default runs. As in kube-controller-manager, its first mention decides. */
export function runs(list: ControllerList, name: string): boolean {
  const mention = list.find((item) => canonical(item) === canonical(name));
  return mention === undefined ? list.includes('*') : !mention.startsWith('-');
}

/** `garbage-collector-controller` is also known as `garbagecollector`, and `persistentvolumeclaim-…` as `pvc-…`. */
function canonical(name: string): string {
  return name
    .replace(/-controller$/, '')
    .replace('persistentvolumeclaim', 'pvc')
    .replaceAll('-', '');
}

/** What can't be checked with only these controllers. */
export function coverageNotesFor(list: ControllerList): string[] {
  if (list.length === 0) {
    return [
      'No built-in controller runs: Deployments, StatefulSets and Jobs get no Pods or status, Services no Endpoints and quotas no usage, so a controller that waits for them cannot be checked.',
      "Nothing collects garbage or empties deleted namespaces, so clean-up after a parent's deletion cannot be checked.",
    ];
  }
  const off = list.filter((item) => item.startsWith('-')).map((item) => item.slice(1));
  const on = list.filter((item) => !item.startsWith('-'));
  return [
    !list.includes('*') && `Only these built-in controllers run: ${on.join(', ')}.`,
    list.includes('*') &&
      off.length > 0 &&
      `The sandbox itself does not run these built-in controllers: ${off.join(', ')}.`,
    !runs(list, 'garbagecollector') &&
      "Nothing collects garbage, so clean-up after a parent's deletion cannot be checked.",
    !runs(list, 'namespace') && 'Nothing empties a deleted namespace, so it stays Terminating.',
    runs(
      list.filter((item) => item !== '*'),
      'nodelifecycle',
    ) &&
      'The simulated node sends no heartbeats, so the node lifecycle controller will mark it and its Pods not ready.',
  ].filter((note) => note !== false);
}
