import type {Command} from '@oclif/core';
import {RULE_IDS} from '../../judge/rule-ids.js';
import {SCENARIOS} from '../../run/stress/scenarios/index.js';
import type {FlagTable, Line} from './line.js';
import {choices, prefixed, type Choice, type Offer} from './offer.js';

/** Loaded only when needed, since the Kubernetes client is slow to load. */
const live = (): Promise<typeof import('./live.js')> => import('./live.js');

export function flagNames(flags: FlagTable): Choice[] {
  const own = Object.entries(flags).flatMap(([name, flag]) => {
    const names = flag.type === 'boolean' && flag.allowNo ? [name, `no-${name}`] : [name];
    return flag.hidden ? [] : names.map((each) => ({word: `--${each}`, about: flag.summary}));
  });
  return [...own, {word: '--help', about: 'Show help.'}];
}

export async function flagValues(name: string, flags: FlagTable, line: Line, typed: string): Promise<Offer> {
  const flag = flags[name];
  if (flag?.type !== 'option') return choices(['true', 'false']);
  const listed = (offered: Choice[]): Choice[] => {
    const earlier = flag.delimiter ? typed.slice(0, typed.lastIndexOf(',') + 1) : '';
    const unused = offered.filter(({word}) => !earlier.split(',').includes(word));
    return prefixed(earlier, unused);
  };
  const shape = String(flag.helpValue);
  if (flag.options) return listed(choices(flag.options));
  if (shape === 'RULE') return listed(choices(RULE_IDS));
  if (name === 'scenario') return listed(SCENARIOS.map(({name: word, summary: about}) => ({word, about})));
  if (shape.includes('FILE')) return 'files';
  if (shape === 'DIR' || shape === 'CHART') return 'folders';
  if (shape.endsWith('|none')) return choices(['none']);
  // A command that needs no cluster contacts none.
  if (!('kubeconfig' in flags)) return [];
  if (name === 'context' || name === 'cluster' || name === 'user') {
    return (await live()).kubeconfigNames(line, `${name}s`);
  }
  if (name === 'namespace' || shape === 'NAMESPACE') return (await live()).namespaces(line);
  return name === 'with' ? (await live()).targets(line, typed, '') : [];
}

export async function argValues(command: Command.Class, name: string, line: Line, typed: string): Promise<Offer> {
  const [first] = line.args;
  switch (name) {
    case 'check':
      return 'files';
    case 'cleanup':
      return (await (await live()).runs(line)).filter(({word}) => !line.args.includes(word));
    case 'explain':
      return first === undefined ? choices(RULE_IDS) : [];
    case 'watch':
    case 'stress': {
      // The sandbox doesn't exist yet, and the current cluster's objects won't be in it.
      if (line.given.get('sandbox')?.at(-1) === 'true') return [];
      const {names, targets} = await live();
      const isPair = first === undefined ? name === 'stress' : first.includes('/');
      const offered = await (first === undefined || isPair
        ? targets(line, typed, isPair ? '/' : '')
        : names(line, first));
      return offered.filter(({word}) => !line.args.includes(word));
    }
    default:
      return choices(Object.values(command.args ?? {})[line.args.length]?.options ?? []);
  }
}
