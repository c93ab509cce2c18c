import {KnownValues} from './known-values.js';

/** The values of the Secrets that this process has seen. */
export const secretValues = new KnownValues();

/** The tokens that it has used or handed out. They are apart, so that objects are searched only if there is a Secret. */
export const credentials = new KnownValues();

export function rememberCredential(text: string): void {
  credentials.add(text, () => '<redacted>');
}

/** Free text, such as an error or a line of a controller's output, with neither. Its end may have been cut off. */
export function conceal(text: string): string {
  return secretValues.hideIn(credentials.hideIn(`${text}…`)).slice(0, -1);
}
