import {z} from 'zod';
import {showList} from '../../../model/words.js';
import type {Faults} from '../../../tap/faults.js';
import {Skipped} from '../copies/skipped.js';
import type {ArmedFault, FaultContext, Mode, WatchedKind} from './fault.js';

// A fault on a watch acts on the whole stream. Holding back one namespace's events would reorder it, which no real
// cluster does.

export const watchName = z.string().min(1).describe('The kind that is watched: Deployment, or deployments.apps.');

export function findWatched(name: string, {watched}: FaultContext): WatchedKind {
  const spellings = ({kind, resource}: WatchedKind): unknown[] => [
    resource,
    resource.split('.')[0],
    kind.toLowerCase(),
  ];
  const found =
    watched.find(({resource}) => resource === name) ??
    watched.find((each) => spellings(each).includes(name.toLowerCase()));
  if (found) return found;
  const kinds = watched.map(({kind}) => kind);
  throw new Skipped(`the controller does not watch ${name}. It watches ${showList(kinds, Infinity) || 'nothing here'}`);
}

export function streamMode(name: string, {tap}: FaultContext, begin: (tap: Faults) => () => void): Mode {
  let end: (() => void) | undefined;
  return {name, begin: () => void (end = tap && begin(tap)), end: () => end?.()};
}

export function countEffects(wanted: 'delayed' | 'hidden', context: FaultContext): ArmedFault['begin'] {
  return (onEffect) => {
    const end = context.tap?.onStreamEffect((event) => {
      if (event.effect === wanted && context.isOwn(event)) onEffect();
    });
    return () => end?.();
  };
}
