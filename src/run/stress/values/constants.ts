import type {Path} from '../../../model/path.js';
import type {Schema} from './schema.js';

/**
 * The values of enum fields in Kubernetes' own types, since a CRD that embeds one seldom has the enum. Each row is the
 * end of a path, and values that can be swapped without changing any other field. The usual default is first.
 */
const KNOWN: Array<[RegExp, string[]]> = [
  [/pullPolicy$/i, ['IfNotPresent', 'Always']],
  [/\brestartPolicy$/, ['OnFailure', 'Never']],
  [/\bdnsPolicy$/, ['ClusterFirst', 'Default']],
  [/\bterminationMessagePolicy$/, ['File', 'FallbackToLogsOnError']],
  [/\bfsGroupChangePolicy$/, ['Always', 'OnRootMismatch']],
  [/ports?\.protocol$/i, ['TCP', 'UDP']],
  [/\bhttpGet\.scheme$/, ['HTTP', 'HTTPS']],
  [/service(?:\.spec)?\.?type$/i, ['ClusterIP', 'NodePort']],
  [/\bsessionAffinity$/, ['None', 'ClientIP']],
  [/\binternalTrafficPolicy$/, ['Cluster', 'Local']],
  [/\bpathType$/, ['Prefix', 'Exact']],
  [/\bwhenUnsatisfiable$/, ['DoNotSchedule', 'ScheduleAnyway']],
];

/** `RuntimeDefault`, `TCP`, `NET_ADMIN`. */
const CONSTANT = /^[A-Z][A-Za-z\d_]+$/;
const NAMES_A_CHOICE = /(?:^(?:type|mode|kind|level|format)|Type|Mode|Kind|Level|Format|Policy|[pP]rotocol|[sS]cheme)$/;
const FREE_TEXT = /(?:name|title|message|text|content|description|greeting|note)$/i;
const WORD = String.raw`["'\x60]?[A-Za-z][\w-]*["'\x60]?`;
const WORD_LIST = new RegExp(String.raw`${WORD}(?:(?:,? or |,? and |[,;] ?| ?\| ?)${WORD})+`, 'g');
const INTRODUCES_CHOICES = /(?:one of|values?(?: are| is)?|options(?: are)?|either|can be|must be):? *[[(]?$/i;
const STATED_DEFAULT = /\bdefault(?:s to| value is| is|:) +["'`]?([\w-]+)/i;

/** The other constants that a text field can take, which may be none. Undefined if it seems to take any text. */
export function otherConstants(schema: Schema, path: Path, current: string | undefined): string[] | undefined {
  const keys = path.filter((segment) => typeof segment === 'string');
  const key = keys.at(-1) ?? '';
  const known = KNOWN.find(([end, words]) => end.test(keys.join('.')) && words.includes(current ?? words[0] ?? ''));
  const choices = known?.[1] ?? choicesIn(schema.description ?? '', current);
  const from = current ?? statedDefault(schema) ?? choices?.[0];
  if (choices) return choices.filter((word) => word !== from);
  const isChoice = current === undefined ? NAMES_A_CHOICE.test(key) : CONSTANT.test(current) && !FREE_TEXT.test(key);
  return isChoice ? [] : undefined;
}

/** What a description says that an absent field means. The operator applies such a default, and the server doesn't. */
export function statedDefault({description = ''}: Schema): string | undefined {
  return STATED_DEFAULT.exec(description)?.[1];
}

/** A list of words that is introduced as the choices, or that has the current one among others written like it. */
function choicesIn(description: string, current: string | undefined): string[] | undefined {
  const text = description.replace(/\s+/g, ' ');
  for (const {0: list, index} of text.matchAll(WORD_LIST)) {
    const written = list.match(new RegExp(WORD, 'g'))?.filter((word) => word !== 'or' && word !== 'and') ?? [];
    const marked = written.filter((word) => /^["'`A-Z]/.test(word));
    const introduced = INTRODUCES_CHOICES.test(text.slice(0, index));
    const words = (marked.length > 1 || !introduced ? marked : written).map((word) => word.replace(/["'`]/g, ''));
    if (words.length > 1 && (current === undefined ? introduced : words.includes(current))) return words;
  }
  return undefined;
}
