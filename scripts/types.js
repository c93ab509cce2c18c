// Writes dist/index.d.ts. Many of the library's types are inferred from zod schemas, and users don't have zod, so this
// prints each type as the compiler has resolved it, where `tsc --declaration` would print the imports.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {format} from 'prettier';
import ts from 'typescript';

const root = join(import.meta.dirname, '..');
const entry = join(root, 'src/index.ts');
const {config} = ts.readConfigFile(join(root, 'tsconfig.json'), (path) => ts.sys.readFile(path));
const program = ts.createProgram([entry], ts.parseJsonConfigFileContent(config, ts.sys, root).options);
const checker = program.getTypeChecker();

/** The types that get a declaration of their own. It grows while they are printed. */
const names = new Map();
/** The unnamed types being printed, to notice one that contains itself. */
const open = new Set();

const exported = checker
  .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
  .map((alias) => ({name: alias.name, symbol: checker.getAliasedSymbol(alias)}));
const functions = exported.filter(({symbol}) => symbol.flags & ts.SymbolFlags.Function);
const types = exported.filter((each) => !functions.includes(each));
for (const {name, symbol} of types) names.set(checker.getDeclaredTypeOfSymbol(symbol), name);

const declarations = functions.flatMap(({name, symbol}) =>
  checker
    .getTypeOfSymbol(symbol)
    .getCallSignatures()
    .map((signature) => `${commentOf(signature)}export function ${name}${printSignature(signature, ':')};`),
);
for (const [type, name] of names) {
  declarations.push(`${types.some((each) => each.name === name) ? 'export ' : ''}type ${name} = ${expand(type)};`);
}
// Without the empty export, every declaration in the file would be exported.
const text = [...declarations, 'export {};'].join('\n\n');
writeFileSync(join(root, 'dist/index.d.ts'), await format(text, {parser: 'typescript', printWidth: 120}));

function print(type) {
  const symbol = type.aliasSymbol ?? type.symbol;
  const isInterface = type.isClassOrInterface() && !type.typeParameters;
  const isNamed = isInterface || (type.aliasSymbol && !type.aliasTypeArguments);
  if (!names.has(type) && ((isNamed && isOurs(symbol)) || open.has(type))) {
    const name = isNamed ? symbol.name : 'Nested';
    names.set(type, [...names.values()].includes(name) ? `${name}${names.size}` : name);
  }
  if (names.has(type)) return names.get(type);
  open.add(type);
  const text = expand(type);
  open.delete(type);
  return text;
}

function expand(type) {
  if (type.isUnion()) return printUnion(type.types);
  if (type.isIntersection()) return type.types.map((part) => `(${print(part)})`).join(' & ');
  if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);
  const typeArguments = type.objectFlags & ts.ObjectFlags.Reference ? checker.getTypeArguments(type) : [];
  if (checker.isTupleType(type)) return `[${typeArguments.map(print).join(', ')}]`;
  // Array, Promise, AbortSignal and the like.
  if (type.symbol?.flags & ts.SymbolFlags.Interface && !isOurs(type.symbol)) {
    const given = typeArguments.slice(0, type.target?.typeParameters?.length ?? 0);
    return given.length > 0 ? `${type.symbol.name}<${given.map(print).join(', ')}>` : type.symbol.name;
  }
  const [signature] = type.getCallSignatures();
  if (signature) return `(${printSignature(signature, ' =>')})`;
  const indexes = checker
    .getIndexInfosOfType(type)
    .map((index) => `[key: ${print(index.keyType)}]: ${print(index.type)};`);
  return `{\n${[...type.getProperties().map(printProperty), ...indexes].join('\n')}\n}`;
}

function printUnion(members) {
  const printed = members.map(print);
  const isBoolean = printed.includes('true') && printed.includes('false');
  return [...new Set(printed.map((text) => (isBoolean && /^(true|false)$/.test(text) ? 'boolean' : text)))].join(' | ');
}

function printProperty(property) {
  const mark = property.flags & ts.SymbolFlags.Optional ? '?' : '';
  return `${commentOf(property)}${JSON.stringify(property.name)}${mark}: ${print(checker.getTypeOfSymbol(property))};`;
}

function printSignature(signature, arrow) {
  const parameters = signature.parameters.map((each) => `${each.name}: ${print(checker.getTypeOfSymbol(each))}`);
  return `(${parameters.join(', ')})${arrow} ${print(signature.getReturnType())}`;
}

/** An option's comment is the summary in its declaration. */
function commentOf(documented) {
  const summary = documented.declarations?.[0]?.initializer?.properties?.find(({name}) => name?.text === 'summary');
  const text = summary?.initializer?.text ?? ts.displayPartsToString(documented.getDocumentationComment(checker));
  return text ? `/** ${text.replace(/\s+/g, ' ').replaceAll('*/', '*\\/')} */\n` : '';
}

function isOurs(symbol) {
  return symbol.declarations?.some((node) => !node.getSourceFile().fileName.includes('/node_modules/'));
}
