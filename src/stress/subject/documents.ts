import {Composer, isAlias, isMap as isMapNode, isScalar, isSeq, Lexer, LineCounter, Parser} from 'yaml';
import type {CST, Scalar, YAMLMap} from 'yaml';
import {isMap, type Json} from '../../history/object.js';
import {UserError} from '../../user-error.js';
import {plainScalar} from './scalar.js';

const MOST_DEPTH = 200;
/** Roughly the characters that aliases may add to a file. The API server takes no request of more than 3 MB. */
const MOST_REPEATED = 3_000_000;
const TOO_DEEP = `is nested more than ${MOST_DEPTH} levels deep. Check that it is the file that you meant`;
const TAG = 'tag:yaml.org,2002:';

/** A value, with its extent once the aliases in it are written out. */
interface Read {
  value: Json;
  size: number;
  depth: number;
}

/** The documents of a YAML or JSON file, as kubectl reads them. No message quotes a value, which may be a Secret's. */
export function parseDocuments(text: string, name: string): Json[] {
  const lines = new LineCounter();
  const composer = new Composer({schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false, merge: false});
  const reader = new Reader(name);
  const tokens = tokensOf(separateJson(text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, '')), name, lines);
  return [...composer.compose(tokens)].map(({errors: [error], contents}) => {
    if (!error) return reader.document(contents);
    const why = error.message.replace(/(?:: |\n| \\).*/s, '');
    throw new UserError(`${name} is not valid YAML: ${why} at line ${lines.linePos(error.pos[0]).line}.`);
  });
}

/** Stops at the first sign of absurd nesting, long before the end of the file or of the stack. */
function* tokensOf(text: string, name: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MOST_DEPTH) throw new UserError(`${name} ${TOO_DEEP}.`);
  }
  yield* parser.end();
}

/** jq prints one JSON object after another, with no `---` between them. */
function separateJson(text: string): string {
  if (!/^\s*\{\s*"/.test(text)) return text;
  let depth = 0;
  return text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\{|\}(\s*)(?=\{)|\}/g, (token, gap?: string) => {
    if (token === '{') depth++;
    return token.startsWith('}') && --depth === 0 && gap !== undefined ? '}\n---\n' : token;
  });
}

class Reader {
  readonly #anchors = new Map<string, Read>();
  #repeated = 0;

  constructor(private readonly name: string) {}

  document(contents: unknown): Json {
    this.#anchors.clear();
    return this.#read(contents).value;
  }

  #refuse(why: string): never {
    throw new UserError(`${this.name} ${why}.`);
  }

  #read(node: unknown): Read {
    if (isAlias(node)) return this.#repeat(node.source);
    if (!isScalar(node) && !isSeq(node) && !isMapNode(node)) return {value: null, size: 1, depth: 0};
    if (node.anchor) this.#anchors.delete(node.anchor);
    const read = isScalar(node) ? readScalar(node) : isSeq(node) ? this.#readList(node.items) : this.#readMap(node);
    if (read.depth > MOST_DEPTH) this.#refuse(TOO_DEEP);
    if (node.anchor) this.#anchors.set(node.anchor, read);
    return read;
  }

  #repeat(anchor: string): Read {
    const read = this.#anchors.get(anchor);
    if (!read) this.#refuse('has an alias with no finished anchor before it. Put text that starts with * in quotes');
    this.#repeated += read.size;
    if (this.#repeated > MOST_REPEATED) this.#refuse('has aliases that expand to megabytes. Use fewer of them');
    return read;
  }

  #readList(nodes: unknown[]): Read {
    const items = nodes.map((item) => this.#read(item));
    return {value: items.map(({value}) => value), ...extentOf(items)};
  }

  /** The later of two keys wins, even where it comes from a merge. */
  #readMap({items}: YAMLMap): Read {
    const parts: Read[] = [];
    const entries = items.flatMap((pair): Array<[string, Json | undefined]> => {
      const [key, item] = [this.#read(pair.key), this.#read(pair.value)];
      parts.push(key, item);
      if (typeof key.value === 'object') {
        this.#refuse('has a key that is not text. If it is a template with {{ }} in it, render it first');
      }
      if (key.value !== '<<' || !isScalar(pair.key) || pair.key.type !== 'PLAIN') {
        return [[String(key.value), item.value]];
      }
      return (Array.isArray(item.value) ? item.value.toReversed() : [item.value]).flatMap((source) =>
        isMap(source) ? Object.entries(source) : this.#refuse('has a << that is not given a map. Give it one'),
      );
    });
    return {value: Object.fromEntries(entries), ...extentOf(parts)};
  }
}

function readScalar({value: given, tag, type}: Scalar): Read {
  const text = typeof given === 'string' ? given : '';
  const isTyped = tag ? ['int', 'float', 'bool', 'null'].some((name) => tag === TAG + name) : type === 'PLAIN';
  const value = isTyped ? plainScalar(text) : tag === `${TAG}binary` ? Buffer.from(text, 'base64').toString() : text;
  return {value, size: text.length + 1, depth: 0};
}

function extentOf(parts: Read[]): Omit<Read, 'value'> {
  return {
    size: parts.reduce((sum, {size}) => sum + size, 1),
    depth: parts.reduce((most, {depth}) => Math.max(most, depth), 0) + 1,
  };
}
