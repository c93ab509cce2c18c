import {STILL_RUNNING} from '../lab/restarts.js';
import type {Fault} from './fault.js';

export const outage: Fault = {
  name: 'outage',
  text: 'stop the controller',
  restarts: true,
  mode: ({restarts}) => restarts.offline,
  begin({lab}, {tree}, onEffect) {
    const {outputAt} = tree;
    return async () => {
      // No canary can fly beside a serial trial, so the trial's own silence must show that the controller is down.
      if (lab.serial && !lab.parts.rig.controller?.prompt) {
        await lab.sleep(lab.pace.quietMs);
        if (tree.outputAt !== outputAt) return lab.giveUp(STILL_RUNNING);
      }
      onEffect();
    };
  },
};
