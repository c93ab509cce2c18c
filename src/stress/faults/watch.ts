import {showDuration} from '../../judge/words.js';
import type {Faults} from '../../tap/faults.js';
import type {Mode} from '../lab/stage.js';
import type {Kind} from '../survey/survey.js';
import type {Fault} from './fault.js';

// Both act on the whole stream. Holding back one namespace's events would reorder it, which no real cluster does.

export function lag({kind, resource}: Kind, ms: number): Fault {
  return {
    name: 'lag',
    text: `delay the controller's ${kind} watch by ${showDuration(ms)}`,
    mode: ({lab: {pace, parts}}) =>
      streamMode(`lag ${resource}`, parts.rig.tap?.faults, (faults) => {
        const end = faults.delay(resource, ms);
        pace.lagMs = ms;
        return () => {
          end();
          pace.lagMs = 0;
        };
      }),
    begin: countEffects('delayed'),
  };
}

export function hide({kind, resource}: Kind): Fault {
  return {
    name: 'hide',
    text: `show the controller only the last of the next changes to each ${kind}, as a relist does`,
    mode: ({lab}) => streamMode(`hide ${resource}`, lab.parts.rig.tap?.faults, (faults) => faults.hold(resource)),
    begin: countEffects('hidden'),
  };
}

function streamMode(name: string, faults: Faults | undefined, begin: (faults: Faults) => () => void): Mode {
  let end: (() => void) | undefined;
  return {name, begin: () => void (end = faults && begin(faults)), end: () => end?.()};
}

function countEffects(wanted: 'delayed' | 'hidden'): Fault['begin'] {
  return ({lab: {parts}}, {copy}, onEffect) => {
    const end = parts.rig.tap?.faults.onStreamEffect((event) => {
      if (event.effect === wanted && parts.attribution.ofWrite(event) === copy) onEffect();
    });
    return () => end?.();
  };
}
