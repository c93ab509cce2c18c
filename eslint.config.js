import js from '@eslint/js';
import {defineConfig} from 'eslint/config';
import tseslint from 'typescript-eslint';

const pure = 'src/judge is pure: it reads the history and nothing else.';

export default defineConfig(
  {ignores: ['dist']},
  js.configs.recommended,
  tseslint.configs.recommendedTypeChecked,
  {
    languageOptions: {
      parserOptions: {
        project: ['tsconfig.json', 'test/tsconfig.json', 'src/report/html/browser/tsconfig.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', {ignoreRestSiblings: true, argsIgnorePattern: '^_'}],
    },
  },
  {
    files: ['src/**'],
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      // Such an import still loads its file, and the model's files load zod, which slows every command.
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', {considerDefaultExhaustiveForUnions: true}],
    },
  },
  {
    // Tests and scripts need no annotations, so the values they parse are untyped.
    ignores: ['src/**'],
    rules: Object.fromEntries(
      [
        'explicit-any',
        'unsafe-argument',
        'unsafe-assignment',
        'unsafe-call',
        'unsafe-member-access',
        'unsafe-return',
      ].map((rule) => [`@typescript-eslint/no-${rule}`, 'off']),
    ),
  },
  judgeImports('src/judge/*.ts', String.raw`\./|\.\./model/`),
  judgeImports('src/judge/*/*.ts', String.raw`\./|\.\./(?!\.\.)|\.\./\.\./model/`),
  judgeImports('src/judge/expect/*.ts', String.raw`\./|\.\./(?!\.\.)|\.\./\.\./model/|@marcbachmann/cel-js$`),
);

function judgeImports(files, allowed) {
  return {
    files: [files],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {regex: `^(?!${allowed})`, message: pure},
            {regex: String.raw`/model/(history|redact)\.js$`, message: pure},
          ],
        },
      ],
      'no-restricted-globals': [
        'error',
        ...['process', 'fetch', 'console', 'performance', 'setTimeout', 'setInterval', 'setImmediate'].map((name) => ({
          name,
          message: pure,
        })),
      ],
      'no-restricted-properties': [
        'error',
        {object: 'Date', property: 'now', message: pure},
        {object: 'Math', property: 'random', message: pure},
      ],
      'no-restricted-syntax': [
        'error',
        {selector: 'ImportExpression', message: pure},
        {selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: pure},
      ],
    },
  };
}
