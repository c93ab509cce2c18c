import type {Copy} from '../copies/copy.js';
import type {ServerDryRun} from '../copies/server-dry-run.js';
import type {AllFields} from '../values/derive.js';
import type {Spec} from '../values/spec.js';
import type {TargetInputs, Wired} from '../wire-target.js';
import {checkCarriedState} from './carried-state.js';
import {ChangeResults} from './change-results.js';
import {CrashSearch} from './crash-search.js';
import {GroupReferences} from './group-references.js';
import {GroupSearch} from './group-search.js';
import {IgnoredFields} from './ignored-fields.js';
import {QuickTrials} from './quick-trials.js';
import type {TryFieldsDeps} from './try-fields.js';

/** Constructs the objects that try every field of one target. */
export function wireFields(
  parts: TargetInputs & Wired & {serverDryRun: ServerDryRun; empty: Copy},
  base: Spec,
  all: AllFields,
): TryFieldsDeps {
  const results = new ChangeResults(base, all);
  const quick = new QuickTrials({...parts, timeoutMs: parts.settings.timeoutMs});
  const references = new GroupReferences(parts, base);
  const ignored = new IgnoredFields({...parts, references}, base);
  const crashSearch = new CrashSearch({...parts, quick, results}, base);
  const own = {...parts, crashSearch, results, quick, references, ignored};
  return {...own, search: new GroupSearch(own, base), checkCarriedState: () => checkCarriedState(parts, base)};
}
