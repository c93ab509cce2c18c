import {nameOf} from '../../history/object.js';
import type {Manifest} from '../subject/subject.js';
import type {Fault} from './fault.js';

const MOST_WRITES = 200;
const GAP_MS = 25;

export function rival(manifest: Manifest): Fault {
  return {
    name: 'rival',
    text: `have a rival annotate ${nameOf(manifest.object)} every ${GAP_MS}ms`,
    begin({lab}, {copy}, onEffect) {
      let ended = false;
      const writing = (async () => {
        for (let count = 0; count < MOST_WRITES && !ended; count++) {
          await copy.annotate(copy.pathOf(manifest));
          onEffect();
          await lab.sleep(GAP_MS);
        }
      })();
      writing.catch(() => {});
      return () => {
        ended = true;
        return writing;
      };
    },
  };
}
