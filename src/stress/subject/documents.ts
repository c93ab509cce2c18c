import {isMap as isMapNode, isScalar, isSeq, type Scalar, type YAMLMap} from 'yaml';
import {BoundedYaml} from '../../bounded-yaml.js';
import {isMap, type Json, type JsonMap} from '../../history/object.js';
import {UserError} from '../../user-error.js';
import {plainScalar} from './scalar.js';

const TAG = 'tag:yaml.org,2002:';

/** The documents of a YAML or JSON file, as kubectl reads them. No message quotes a value, which may be a Secret's. */
export function parseDocuments(text: string, name: string): Json[] {
  const plain = separateJson(text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, ''));
  const yaml = new BoundedYaml(plain, name, {schema: 'failsafe', merge: false});
  return yaml.validDocuments().map(({contents}) => readNode(contents, name));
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

function readNode(node: unknown, name: string): Json {
  if (isScalar(node)) return readScalar(node);
  if (isSeq(node)) return node.items.map((item) => readNode(item, name));
  return isMapNode(node) ? readMap(node, name) : null;
}

/** The later of two keys wins, even where it comes from a merge. */
function readMap({items}: YAMLMap, name: string): JsonMap {
  const refuse = (why: string): never => {
    throw new UserError(`${name} ${why}.`);
  };
  const entries = items.flatMap((pair): Array<[string, Json | undefined]> => {
    const [key, value] = [readNode(pair.key, name), readNode(pair.value, name)];
    if (typeof key === 'object') {
      return refuse('has a key that is not text. If it is a template with {{ }} in it, render it first');
    }
    if (key !== '<<' || !isScalar(pair.key) || pair.key.type !== 'PLAIN') return [[String(key), value]];
    return (Array.isArray(value) ? value.toReversed() : [value]).flatMap((source) =>
      isMap(source) ? Object.entries(source) : refuse('has a << that is not given a map. Give it one'),
    );
  });
  return Object.fromEntries(entries);
}

function readScalar({value, tag, type}: Scalar): Json {
  const text = typeof value === 'string' ? value : '';
  const isTyped = tag ? ['int', 'float', 'bool', 'null'].some((name) => tag === TAG + name) : type === 'PLAIN';
  return isTyped ? plainScalar(text) : tag === `${TAG}binary` ? Buffer.from(text, 'base64').toString() : text;
}
