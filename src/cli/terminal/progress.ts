import ora from 'ora';
import {printable, printableLines} from '../../model/printable.js';
import type {Progress} from '../../model/progress.js';
import {isTerminal} from '../../report/style.js';

/** The least time between plain lines: for a new step, and for one whose numbers alone have changed. */
const STEP_MS = 500;
const COUNT_MS = 5000;

/** Goes to stderr, so that stdout holds only results. */
export function startProgress(): Progress {
  return isTerminal(process.stderr) ? spinner() : plainLines();
}

function note(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

/** ora steps aside for whatever else is written to the terminal. It must leave stdin alone, for Ctrl-C and prompts. */
function spinner(): Progress {
  const color = process.env.NO_COLOR ? false : 'cyan';
  const line = ora({stream: process.stderr, isEnabled: true, discardStdin: false, hideCursor: false, color});
  return {
    update(text) {
      line.text = printable(text);
      if (!line.isSpinning) line.start();
    },
    note,
    stop: () => void line.stop(),
  };
}

function plainLines(): Progress {
  let shown = '';
  let shownAt = 0;
  let timer: NodeJS.Timeout | undefined;
  const stepOf = (text: string): string => text.replace(/[\d.]+/g, '');
  const show = (text: string): void => {
    [shown, shownAt] = [text, Date.now()];
    note(text);
  };
  return {
    update(text) {
      clearTimeout(timer);
      if (text === shown) return;
      const wait = shownAt + (stepOf(text) === stepOf(shown) ? COUNT_MS : STEP_MS) - Date.now();
      if (wait <= 0) show(text);
      else timer = setTimeout(show, wait, text).unref();
    },
    note,
    stop: () => clearTimeout(timer),
  };
}
