import type {Command} from '@oclif/core';

/** Each key is what follows `kubectl` in help, with `:` for a space. All answer to `kubectl reconcile NAME` too. */
export const commands: Record<string, Command.Class> = {};
