// What the first release (commit 1a91309) read, wrote and accepted. Users have saved files and scripts like these, so
// never regenerate or edit one to make a test pass.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';

export interface ReleasedFlag {
  name: string;
  short?: string;
  /** The placeholder that its help showed. Absent if it takes no value. */
  value?: string;
  repeats?: boolean;
}

const pathOf = (path: string) => join(import.meta.dirname, path);
export const readJson = (path: string) => JSON.parse(readFileSync(pathOf(path), 'utf8'));

/** A stress run with one finding. fixtures/report.json is that release's report of it. */
export const RECORDING = pathOf('../model/fixtures/version-1.jsonl.gz');

/** Between them, these have every key. */
export const CONFIGS = {
  'version-1.yaml': pathOf('../library/config/fixtures/version-1.yaml'),
  'other-keys.yaml': pathOf('fixtures/other-keys.yaml'),
};

export const released: {rules: string[]; scenarios: string[]; commands: Record<string, ReleasedFlag[]>} =
  readJson('fixtures/interface.json');
