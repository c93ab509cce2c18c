import type {stressOptions} from './declarations.js';
import type {NameOf, Written} from './option.js';

type Options = Pick<Written<typeof stressOptions>, 'stop' | 'start' | 'shrink' | 'shrinkTime' | 'allow' | 'failOn'> & {
  command?: string | string[];
};

/** Options that are each valid and don't go together, whether they come from a file, from flags or from both. */
export function* contradictionsIn(options: Options, name: NameOf): Generator<{key: string; message: string}> {
  const {stop, start, command = [], shrink, shrinkTime, allow = [], failOn = []} = options;
  const pair = `${name('stop')} and ${name('start')}`;
  if ((stop !== undefined || start !== undefined) && !(stop?.trim() && start?.trim())) {
    const message = `${pair} go together. Give each a command, or leave out both.`;
    yield {key: stop === undefined ? 'start' : 'stop', message};
  }
  if (stop !== undefined && command.length > 0) {
    const message = `${pair} are for a controller that runs elsewhere. Remove either them or ${name('command')}.`;
    yield {key: 'stop', message};
  }
  if (shrink === false && shrinkTime !== undefined) {
    yield {key: 'shrinkTime', message: `${name('shrinkTime')} has no effect when shrinking is off. Leave it out.`};
  }
  const both = [allow].flat().find((rule) => [failOn].flat().includes(rule));
  if (both) {
    yield {key: 'failOn', message: `${both} is in both ${name('allow')} and ${name('failOn')}. Leave it out of one.`};
  }
}
