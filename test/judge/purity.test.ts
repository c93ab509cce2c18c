import {ESLint} from 'eslint';
import tseslint from 'typescript-eslint';
import {expect, it} from 'vitest';

// These rules need no types, and loading them is most of the linter's time.
const eslint = new ESLint({overrideConfig: tseslint.configs.disableTypeChecked as ESLint.Options['overrideConfig']});

it.each([
  ['src/judge/a.ts', "import '../model/diff.js';", []],
  ['src/judge/rules/a.ts', "import '../../model/diff.js';", []],
  ['src/judge/a.ts', "import '../kube/cluster.js';", ['no-restricted-imports']],
  ['src/judge/rules/a.ts', "import '../../kube/cluster.js';", ['no-restricted-imports']],
  ['src/judge/a.ts', "import 'node:fs';", ['no-restricted-imports']],
  ['src/judge/a.ts', 'Date.now();', ['no-restricted-properties']],
])('the linter judges %s with %s', async (filePath, code, rules) => {
  const [result] = await eslint.lintText(code, {filePath});
  expect(result?.messages.map(({ruleId}) => ruleId)).toEqual(rules);
});
