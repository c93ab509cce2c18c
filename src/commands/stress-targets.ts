import type {ConfigFile} from '../config/find.js';
import {targetsOf, type TargetWords} from '../config/resolve.js';
import {UserError} from '../user-error.js';
import type {StressFlags} from './stress-flags.js';

/** Whether the command line leaves it to reconcile.yaml to say what to stress. */
export function namesNoTarget(args: string[], given: StressFlags): boolean {
  return args.length === 0 && !given.filename && !given.kustomize;
}

/** The command line's target, else the file's. */
export function targetsFor(args: string[], given: StressFlags, file: ConfigFile | undefined): TargetWords[] {
  const own = {target: args, files: given.filename ?? [], kustomize: given.kustomize ?? [], with: [], vary: []};
  const filed = (): TargetWords[] => (file ? targetsOf(file) : []);
  const targets = namesNoTarget(args, given) ? filed() : [own];
  if (targets.length === 0) {
    throw new UserError(
      file
        ? `${file.path} names nothing to stress. Add files, target or targets to it, or give -f FILE or TYPE/NAME.`
        : 'say what to stress: manifests with -f, a reconcile.yaml, or a live object, as in: kubectl reconcile-stress deploy/web',
    );
  }
  return targets.map((each) => ({...each, with: given.with ?? each.with, vary: given.vary ?? each.vary}));
}

export function checkStdin(targets: TargetWords[], logs: string[] = []): void {
  const readers = targets.filter(({files}) => files.includes('-')).length;
  if (readers > 1) throw new UserError('several targets cannot all read stdin. Give them files.');
  if (readers > 0 && logs.includes('-')) {
    throw new UserError('-f and --logs cannot both read stdin. Give one of them a file.');
  }
}
