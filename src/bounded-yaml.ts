import {Composer, isAlias, isCollection, isPair, isScalar, Lexer, LineCounter, Parser} from 'yaml';
import type {Alias, CST, Document, DocumentOptions, ParseOptions, SchemaOptions, YAMLError} from 'yaml';
import {LIMITS} from './limits.js';
import {UserError} from './user-error.js';

export type YamlOptions = ParseOptions & DocumentOptions & SchemaOptions;

/** Only JSON's types come out. Looking for a repeated key takes time by the square of a map's size. */
const DEFAULTS: YamlOptions = {
  schema: 'core',
  merge: true,
  resolveKnownTags: false,
  uniqueKeys: false,
  logLevel: 'error',
};
const WRONG_FILE = 'Check that it is the one that you meant';
const TOO_DEEP = `is nested more than ${LIMITS.nesting} levels deep. ${WRONG_FILE}`;

/** What copying brings along, and the parser's own words would not point to. */
const PASTED: Array<[RegExp, string]> = [
  [/^\s*```/, 'Remove the Markdown fence'],
  [/^\s*\/\//, 'Start the comment with # and not //'],
  [/^ *\u00a0|[:-]\u00a0/, 'Put a plain space in place of the no-break space'],
];

/** YAML that may be well formed, but is beyond one of the limits. */
export class YamlLimitError extends UserError {}

/** The value of YAML with one document, or null if it has none. `name` starts each message, as in `The kubeconfig x`. */
export function parseYaml(text: string, name: string, options?: YamlOptions): unknown {
  const yaml = new BoundedYaml(text, name, options);
  const [document, second] = yaml.validDocuments();
  if (second) throw new UserError(`${name} has a second document at line ${yaml.lineAt(second.range[0])}. Keep one.`);
  return document ? yaml.valueOf(document) : null;
}

/** A node's measure once the aliases in it are written out. */
interface Extent {
  node: unknown;
  size: number;
  depth: number;
}

/**
 * YAML within the limits. It throws only UserErrors, and none quotes the text, which may hold a credential. In a
 * document without errors, each alias has been replaced by the node that it stands for.
 */
export class BoundedYaml {
  readonly documents: Document.Parsed[];
  readonly #lines = new LineCounter();
  readonly #anchors = new Map<string, Extent>();
  #repeated = 0;

  constructor(
    private readonly text: string,
    private readonly name: string,
    options?: YamlOptions,
  ) {
    if (hasLongLine(text)) this.#beyond(`has a line of more than ${LIMITS.lineLength} characters. ${WRONG_FILE}`);
    this.documents = [...new Composer({...DEFAULTS, ...options}).compose(this.#tokens(text))];
    for (const document of this.documents.filter(({errors}) => errors.length === 0)) {
      this.#anchors.clear();
      this.#expand(document.contents);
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
    return PASTED.find(([pattern]) => pattern.test(line))?.[1] ?? message.replace(/(?:: |\n| \\).*/s, '');
  }

  validDocuments(): Document.Parsed[] {
    const [error] = this.documents.flatMap(({errors}) => errors);
    if (!error) return this.documents;
    throw new UserError(
      `${this.name} is not valid YAML: ${this.reasonOf(error)} at line ${this.lineAt(error.pos[0])}.`,
    );
  }

  valueOf(document: Document): unknown {
    try {
      return document.toJS();
    } catch {
      throw new UserError(`${this.name} has a << that is not given a map. Give it one.`);
    }
  }

  #beyond(why: string): never {
    throw new YamlLimitError(`${this.name} ${why}.`);
  }

  /** Stops at the first sign of absurd nesting, long before the end of the text or of the stack. */
  *#tokens(text: string): Generator<CST.Token> {
    const parser = new Parser(this.#lines.addNewLine);
    this.#lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      // The document and a scalar are on the stack too.
      if (parser.stack.length > LIMITS.nesting + 2) this.#beyond(TOO_DEEP);
    }
    yield* parser.end();
  }

  #expand(node: unknown): Extent {
    if (isAlias(node)) return this.#repeat(node);
    if (isPair(node)) {
      const [key, value] = [this.#expand(node.key), this.#expand(node.value)];
      [node.key, node.value] = [key.node, value.node];
      return {node, size: key.size + value.size, depth: Math.max(key.depth, value.depth)};
    }
    const extent = {node, size: 1, depth: 0};
    if (!isScalar(node) && !isCollection(node)) return extent;
    if (node.anchor) this.#anchors.delete(node.anchor);
    if (isScalar(node)) {
      extent.size += node.source?.length ?? 0;
      // JSON would make it null. It is more likely a hash, such as 12e4567.
      if (typeof node.value === 'number' && !Number.isFinite(node.value)) node.value = node.source;
    } else {
      const items = node.items.map((item) => this.#expand(item));
      node.items = items.map((item) => item.node);
      extent.size += items.reduce((sum, {size}) => sum + size, 0);
      extent.depth = items.reduce((most, {depth}) => Math.max(most, depth), 0) + 1;
    }
    if (extent.depth > LIMITS.nesting) this.#beyond(TOO_DEEP);
    if (node.anchor) this.#anchors.set(node.anchor, extent);
    return extent;
  }

  /** An anchor is known only once its node has ended, so none can refer to itself. */
  #repeat({source, range}: Alias): Extent {
    const extent = this.#anchors.get(source);
    if (!extent) {
      throw new UserError(
        `${this.name} is not valid YAML: the alias at line ${this.lineAt(range?.[0] ?? 0)} has no finished anchor before it. Put text that starts with * in quotes.`,
      );
    }
    this.#repeated += extent.size;
    if (this.#repeated > LIMITS.yamlAliases)
      this.#beyond(`has aliases that expand to more than ${LIMITS.yamlAliases} characters. Use fewer of them`);
    return extent;
  }
}

function hasLongLine(text: string): boolean {
  for (let start = 0; text.length - start > LIMITS.lineLength;) {
    const end = text.lastIndexOf('\n', start + LIMITS.lineLength);
    if (end < start) return true;
    start = end + 1;
  }
  return false;
}
