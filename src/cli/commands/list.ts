import type {Command} from '@oclif/core';
import Check from './check.js';
import Cleanup from './cleanup.js';
import Demo from './demo.js';
import Explain from './explain.js';
import Init from './init.js';
import Sandbox from './sandbox.js';
import Stress from './stress.js';
import Watch from './watch.js';

/** Each key is what follows `kubectl` in help, with `:` for a space. All answer to `kubectl reconcile NAME` too. */
export const commands: Record<string, Command.Class> = {
  'reconcile-watch': Watch,
  'reconcile-stress': Stress,
  'reconcile-check': Check,
  'reconcile:init': Init,
  'reconcile:demo': Demo,
  'reconcile:sandbox': Sandbox,
  'reconcile:cleanup': Cleanup,
  'reconcile:explain': Explain,
};
