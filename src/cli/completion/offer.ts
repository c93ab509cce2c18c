export interface Choice {
  word: string;
  about?: string;
}

/** `files` leaves it to the shell. */
export type Offer = Choice[] | 'files' | 'folders';

/** Cobra's ShellCompDirective, which kubectl reads from the last line. */
const DIRECTIVE = {files: 0, noSpace: 2, noFiles: 4, folders: 16};

/** Words can come from the cluster and end up on a command line, so one that a shell might act on is left out. */
const PLAIN = /^[\p{L}\p{N}_@%+=,./-][\p{L}\p{N}_@%+=,./:-]*$/u;

export function choices(words: Iterable<string>): Choice[] {
  return [...words].map((word) => ({word}));
}

export function prefixed(prefix: string, offered: Choice[]): Choice[] {
  return offered.map((choice) => ({...choice, word: prefix + choice.word}));
}

/** The reply that kubectl expects, for the choices that begin with what was typed. */
export function render(offer: Offer, typed: string): string {
  if (typeof offer === 'string') return `:${DIRECTIVE[offer]}\n`;
  const matches = offer.filter(({word}) => word.startsWith(typed) && PLAIN.test(word));
  const unfinished = matches.length > 0 && matches.every(({word}) => word.endsWith('/'));
  const lines = matches.map(({word, about}) => (about ? `${word}\t${about.split('\n')[0]}` : word));
  return [...new Set(lines), `:${DIRECTIVE.noFiles + (unfinished ? DIRECTIVE.noSpace : 0)}\n`].join('\n');
}
