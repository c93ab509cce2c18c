import {digestOf} from './digest.js';
import {KnownValues} from './known-values.js';

export function redacted(digest: string): string {
  return `<redacted:${digest}>`;
}

/** The values of the Secrets that this process has seen. */
export const secretValues = new KnownValues(redacted);

/** The tokens that this process has used or issued. They are kept apart, so that objects are searched only once a Secret is seen. */
export const credentials = new KnownValues(() => '<redacted>');

export function rememberCredential(text: string): void {
  credentials.addOnce(text, digestOf(text), () => ({whole: [text]}));
}

/** Nothing but a placeholder, such as `<uid of Pod>`. */
const PLACEHOLDER = /^<[^<>]*>$/;

/** Returns `rewrite(text)`. If that changes a Secret's value in the text, the new form is remembered, so that it is redacted too. */
export function rewriteTracked(text: string, rewrite: (text: string) => string): string {
  const result = rewrite(text);
  if (result === text) return result;
  for (const copy of secretValues.copiesIn(text)) {
    const alone = rewrite(copy);
    // The replaced text may overlap one end of the value. Then the whole result is remembered.
    const spelling = result.includes(alone) ? alone : result;
    if (spelling === copy || PLACEHOLDER.test(spelling)) continue;
    secretValues.addOnce(spelling, digestOf(spelling), () => ({parts: [spelling]}));
  }
  return result;
}

/** Redacts Secret values and tokens in free text, such as an error or a controller's output, even if its end was cut off. */
export function conceal(text: string): string {
  return secretValues.hideIn(credentials.hideIn(`${text}…`)).slice(0, -1);
}
