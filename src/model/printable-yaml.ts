import {parseDocument, Scalar, stringify, visit} from 'yaml';
import {escapeCiCommands} from './ci-commands.js';

/** YAML that can be printed and pasted into a file. Lines are never folded. */
export function printableYaml(value: unknown): string {
  return quoteCiCommands(stringify(value, {lineWidth: 0, aliasDuplicateObjects: false}));
}

/** Double-quotes each text that holds a CI command: it is escaped when printed, and YAML reads escapes only there. */
export function quoteCiCommands(yaml: string): string {
  if (escapeCiCommands(yaml) === yaml) return yaml;
  const document = parseDocument(yaml);
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && escapeCiCommands(node.value) !== node.value)
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({lineWidth: 0});
}
