import fc from 'fast-check';
import {expect, it} from 'vitest';
import {watching} from './story.js';

/** Some of these end just before or after a quiet period or a burst. */
const wait = fc.constantFrom(0, 10, 60, 1950, 1990, 2010, 2050, 5000);
const step = fc.record({wait, who: fc.constantFrom('widget', 'child'), changes: fc.constantFrom(1, 6)});

it('gives the same report with the ticks of a live run as without', () => {
  fc.assert(
    fc.property(fc.array(step, {maxLength: 8}), fc.nat(99), (steps, phase) => {
      const reportOf = (live: boolean) => {
        const {story, widget, child} = watching();
        let generation = 1;
        const pass = (ms: number) => {
          for (let left = ms; left > 0; left--) {
            if (story.wait(1).now % 100 === phase && live) story.judge.advance(story.now);
          }
        };
        for (const {wait, who, changes} of steps) {
          pass(wait);
          for (let count = 0; count < changes; count++) {
            if (who === 'child') child.set({'data.at': `${story.now} ${count}`});
            else widget.set({'spec.size': ++generation});
          }
          if (who === 'widget') widget.set({'status.observedGeneration': generation});
        }
        pass(3000);
        return story.end();
      };
      expect(reportOf(true)).toEqual(reportOf(false));
    }),
    {seed: 1, numRuns: 300},
  );
});
