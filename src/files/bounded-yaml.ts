import {setImmediate as nextTurn} from 'node:timers/promises';
import {Composer, CST, isAlias, isCollection, isPair, isScalar, Lexer, LineCounter, Parser} from 'yaml';
import type {Alias, Document, DocumentOptions, ParseOptions, SchemaOptions, YAMLError} from 'yaml';
import {LIMITS, showMebibytes} from '../model/limits.js';
import {UserError} from '../model/user-error.js';

export type YamlOptions = ParseOptions & DocumentOptions & SchemaOptions;

/**
 * These options give only JSON's types. The check for duplicate keys is off because it is quadratic in a map's size.
 */
const DEFAULTS: YamlOptions = {
  schema: 'core',
  merge: true,
  resolveKnownTags: false,
  uniqueKeys: false,
  logLevel: 'error',
};
const WRONG_FILE = 'Check that it is the one that you meant';
/** The lexer gives these to the parser as hints. They are not in the text. */
const MARKERS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);
/** Parsing pauses after this many tokens, because signal handlers run only between turns of the event loop. */
const TOKENS_PER_TURN = 20_000;
/** Shorter text in double quotes takes no more memory than its token does. */
const LONG_QUOTED = 32;

/** Mistakes that come from copy and paste, which the parser's own messages don't explain. */
const PASTE_MISTAKES: Array<[RegExp, string]> = [
  [/^\s*```/, 'Remove the Markdown fence'],
  [/^\s*\/\//, 'Start the comment with # and not //'],
  [/^ *\u00a0|[:-]\u00a0/, 'Put a plain space in place of the no-break space'],
];

/** YAML that may be well formed, but is beyond one of the limits. */
export class YamlLimitError extends UserError {}

/**
 * The value of YAML with one document, or null if it has none. `name` starts each message, as in `The kubeconfig x`.
 */
export function parseYaml(text: string, name: string, options?: YamlOptions): unknown {
  const yaml = new BoundedYaml(text, name, options);
  const [document, second] = yaml.validDocuments();
  if (second) throw new UserError(`${name} has a second document at line ${yaml.lineAt(second.range[0])}. Keep one.`);
  return document ? yaml.valueOf(document) : null;
}

/** A node's size and depth with its aliases expanded. */
interface Expanded {
  node: unknown;
  size: number;
  depth: number;
}

/**
 * YAML within the limits. It throws only UserErrors, and none quotes the text, which may hold a credential. In a
 * document without errors, each alias has been replaced by the node that it stands for.
 */
export class BoundedYaml {
  readonly #lines = new LineCounter();
  readonly #anchors = new Map<string, Expanded>();
  /** The long values in double quotes that #unquote took out before composing, by their offsets. */
  readonly #quoted = new Map<number, string>();
  #aliasedSize = 0;

  /** Call one of `documents`, `validDocuments` and `eachValidDocument`, once. */
  constructor(
    private readonly text: string,
    private readonly name: string,
    private readonly options?: YamlOptions,
  ) {}

  documents(): Document.Parsed[] {
    return [...this.#read()].filter((document) => document !== undefined);
  }

  validDocuments(): Document.Parsed[] {
    return this.documents().map((document) => this.#valid(document));
  }

  /** For a text that may be large. It holds few documents at a time, and stops soon after the signal. */
  async *eachValidDocument(signal?: AbortSignal): AsyncGenerator<Document.Parsed> {
    for (const document of this.#read()) {
      if (document) yield this.#valid(document);
      else await nextTurn();
      signal?.throwIfAborted();
    }
  }

  lineAt(offset: number): number {
    return this.#lines.linePos(offset).line;
  }

  /** What is wrong, without quoting the text. */
  reasonOf({message, pos: [offset]}: YAMLError): string {
    const line = this.text
      .slice(this.#lines.lineStarts[this.lineAt(offset) - 1])
      .split('\n', 1)
      .join();
    return PASTE_MISTAKES.find(([pattern]) => pattern.test(line))?.[1] ?? withoutExcerpt(message);
  }

  valueOf(document: Document): unknown {
    try {
      return document.toJS();
    } catch {
      throw new UserError(`${this.name} has a << that is not given a map. Give it one.`);
    }
  }

  #valid(document: Document.Parsed): Document.Parsed {
    const [error] = document.errors;
    return error ? this.#invalid(this.reasonOf(error), error.pos[0]) : document;
  }

  #invalid(reason: string, offset: number): never {
    throw new UserError(`${this.name} is not valid YAML: ${reason} at line ${this.lineAt(offset)}.`);
  }

  #overLimit(what: string, offset: number, fix: string): never {
    throw new YamlLimitError(`${this.name} ${what} at line ${this.lineAt(offset)}. ${fix}.`);
  }

  #tooDeep(offset: number): never {
    this.#overLimit(`is nested more than ${LIMITS.nesting} levels deep`, offset, WRONG_FILE);
  }

  /** Each document once it has ended, and `undefined` wherever the caller may pause. */
  *#read(): Generator<Document.Parsed | undefined> {
    const composer = new Composer({...DEFAULTS, ...this.options});
    for (const token of this.#parse()) {
      if (token) yield* this.#withAliasesExpanded(composer.next(token));
      else yield undefined;
    }
    yield* this.#withAliasesExpanded(composer.end());
  }

  /** Stops at the first sign that a limit is passed, long before memory or the stack runs out. */
  *#parse(): Generator<CST.Token | undefined> {
    const parser = new Parser(this.#lines.addNewLine);
    this.#lines.addNewLine(0);
    let [tokens, pauseAt] = [0, TOKENS_PER_TURN];
    for (const lexeme of new Lexer().lex(this.text)) {
      const {offset} = parser;
      if ((tokens += tokensIn(lexeme)) > LIMITS.yamlTokens) {
        const limit = `${LIMITS.yamlTokens.toLocaleString('en')} YAML tokens`;
        this.#overLimit(`passes the limit of ${limit}`, offset, "Split it, or leave out what the run doesn't need");
      }
      if (lexeme.includes('\0')) {
        this.#invalid('Save it as UTF-8, or as UTF-16 with a byte-order mark. There is a NUL character', offset);
      }
      yield* parser.next(lexeme);
      // The document and a scalar are on the stack too.
      if (parser.stack.length > LIMITS.nesting + 2) this.#tooDeep(offset);
      const token = lexeme.length > LONG_QUOTED ? newestOf(parser) : undefined;
      if (token?.type === 'double-quoted-scalar' && token.offset === offset) this.#unquote(token);
      if (tokens < pauseAt) continue;
      pauseAt = tokens + TOKENS_PER_TURN;
      yield undefined;
    }
    yield* parser.end();
  }

  /**
   * The library builds such a value as a chain of one-character strings, and would hold all of a document's chains at
   * once: a gigabyte for a List of CRDs in JSON. So each is read here, and copied to a plain string.
   */
  #unquote(token: CST.FlowScalar): void {
    if (token.source.length - '""'.length > LIMITS.yamlQuoted) {
      const limit = showMebibytes(LIMITS.yamlQuoted);
      this.#overLimit(`has more than ${limit} of text in one pair of double quotes`, token.offset, WRONG_FILE);
    }
    const {value} = CST.resolveAsScalar(token, true, (offset, _code, message) =>
      this.#invalid(withoutExcerpt(message), offset),
    );
    this.#quoted.set(token.offset, structuredClone(value));
    token.source = '""';
  }

  #withAliasesExpanded(composed: Iterable<Document.Parsed>): Document.Parsed[] {
    // A broken text may have a million errors, and their stack traces would be most of its cost.
    const {stackTraceLimit} = Error;
    Error.stackTraceLimit = 0;
    let documents: Document.Parsed[];
    try {
      documents = [...composed];
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
    for (const document of documents.filter(({errors}) => errors.length === 0)) {
      this.#anchors.clear();
      this.#expand(document.contents);
    }
    return documents;
  }

  #expand(node: unknown): Expanded {
    if (isAlias(node)) return this.#resolveAlias(node);
    if (isPair(node)) {
      const [key, value] = [this.#expand(node.key), this.#expand(node.value)];
      [node.key, node.value] = [key.node, value.node];
      return {node, size: key.size + value.size, depth: Math.max(key.depth, value.depth)};
    }
    const expanded = {node, size: 1, depth: 0};
    if (!isScalar(node) && !isCollection(node)) return expanded;
    const offset = node.range?.[0] ?? 0;
    if (node.anchor) this.#anchors.delete(node.anchor);
    if (isScalar(node)) {
      const quoted = node.type === 'QUOTE_DOUBLE' ? this.#quoted.get(offset) : undefined;
      if (quoted !== undefined) node.value = node.source = quoted;
      expanded.size += node.source?.length ?? 0;
      // A number that overflows would be null in JSON. It is more likely a hash, such as 12e4567, so keep it as text.
      if (typeof node.value === 'number' && !Number.isFinite(node.value)) node.value = node.source;
    } else {
      const items = node.items.map((item) => this.#expand(item));
      node.items = items.map((item) => item.node);
      expanded.size += items.reduce((sum, {size}) => sum + size, 0);
      expanded.depth = items.reduce((most, {depth}) => Math.max(most, depth), 0) + 1;
    }
    if (expanded.depth > LIMITS.nesting) this.#tooDeep(offset);
    if (node.anchor) this.#anchors.set(node.anchor, expanded);
    return expanded;
  }

  /** An anchor is known only once its node has ended, so none can refer to itself. */
  #resolveAlias({source, range}: Alias): Expanded {
    const expanded = this.#anchors.get(source);
    if (!expanded) {
      throw new UserError(
        `${this.name} is not valid YAML: the alias at line ${this.lineAt(range?.[0] ?? 0)} has no finished anchor before it. Put text that starts with * in quotes.`,
      );
    }
    this.#aliasedSize += expanded.size;
    if (this.#aliasedSize > LIMITS.yamlAliases) {
      const limit = showMebibytes(LIMITS.yamlAliases);
      this.#overLimit(`has aliases that expand to more than ${limit}`, range?.[0] ?? 0, 'Use fewer of them');
    }
    return expanded;
  }
}

/** The parser's newest token. One that may turn out to be a key goes straight into its collection, not on the stack. */
function newestOf({stack}: Parser): CST.Token | null | undefined {
  const top = stack.at(-1);
  return CST.isCollection(top) ? top.items.at(-1)?.key : top;
}

function withoutExcerpt(message: string): string {
  return message.replace(/(?:: |\n| \\).*/s, '');
}

/** The parser splits a multi-line value into lines, so each line counts as a token. */
function tokensIn(lexeme: string): number {
  if (lexeme.length === 1) return MARKERS.has(lexeme) ? 0 : 1;
  let count = 1;
  for (let end = lexeme.indexOf('\n', 1); end !== -1; end = lexeme.indexOf('\n', end + 1)) count++;
  return count;
}
