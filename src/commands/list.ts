import type {Command} from '@oclif/core';
import Sandbox from './sandbox.js';

/** Each key is what follows `kubectl` in help, with `:` for a space. All answer to `kubectl reconcile NAME` too. */
export const commands: Record<string, Command.Class> = {
  'reconcile:sandbox': Sandbox,
};
