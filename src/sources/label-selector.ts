import {UserError} from '../model/user-error.js';

export type LabelMatcher = (labels: Record<string, string> | undefined) => boolean;

const KEY = String.raw`[\w./-]+`;
const EXISTS = new RegExp(String.raw`^(!?)\s*(${KEY})$`);
const COMPARES = new RegExp(String.raw`^(${KEY})\s*(==|=|!=|<|>)\s*([\w.-]*)$`);
const IN_SET = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w\s.,-]*)\)$`);

/**
 * Matches labels as the API server does. Filtering on the server would not work: a watch would show an object that lost
 * its label as deleted, and would hide the unselected objects, whose writes must be distinguished from the targets'.
 */
export function parseLabelSelector(selector: string): LabelMatcher {
  if (selector.trim() === '') return () => true;
  const terms = selector.split(/,(?![^()]*\))/).map((text) => {
    const term = parseTerm(text.trim());
    if (term) return term;
    throw new UserError(`"${selector}" is not a label selector. Write it like app=shop,tier!=db or "env in (a,b)".`);
  });
  return (labels = {}) =>
    terms.every(([key, accepts]) => accepts(Object.hasOwn(labels, key) ? labels[key] : undefined));
}

function parseTerm(text: string): [key: string, accepts: (value: string | undefined) => boolean] | undefined {
  const exists = EXISTS.exec(text);
  if (exists) return [exists[2] ?? '', (value) => (value === undefined) === (exists[1] === '!')];
  const [, key, operator, operand = ''] = COMPARES.exec(text) ?? IN_SET.exec(text) ?? [];
  if (key === undefined) return undefined;
  if (operator === '<' || operator === '>') {
    if (!/^\d+$/.test(operand)) return undefined;
    const sign = operator === '<' ? -1 : 1;
    return [key, (value = '') => /^\d+$/.test(value) && Math.sign(Number(value) - Number(operand)) === sign];
  }
  const values = operand.split(',').map((value) => value.trim());
  const wanted = operator !== '!=' && operator !== 'notin';
  return [key, (value) => (value !== undefined && values.includes(value)) === wanted];
}
