import type {Fault} from './fault.js';

export const outage: Fault = {
  name: 'outage',
  text: 'stop the controller',
  restarts: true,
  mode: ({restarts}) => restarts.offline,
  begin(_, {tree}, onEffect) {
    // The mode has begun, so the controller is down.
    if (!tree.closed) onEffect();
    return () => {};
  },
};
