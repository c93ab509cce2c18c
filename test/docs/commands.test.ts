import {expect, it} from 'vitest';
import {commands} from '../../src/cli/commands/list.js';
import {configSchema} from '../../src/library/config/schema.js';
import {fileOptions} from '../../src/library/options/declarations.js';
import {flagOf} from '../../src/library/options/option.js';
import {kubectl} from '../support/control-plane.js';
import {expectPage, REGENERATE} from './page.js';

async function section(id: string) {
  const words = id.split(':');
  const {code, stdout, stderr} = await kubectl([...words, '--help'], {env: {OCLIF_COLUMNS: '100', NO_COLOR: '1'}});
  expect({code, stderr}).toEqual({code: 0, stderr: ''});
  expect(stdout).toContain('USAGE');
  return `## kubectl ${words.join(' ')}\n\n\`\`\`text\n${stdout.replace(/ +$/gm, '').trim()}\n\`\`\``;
}

function keysSection() {
  const rows = Object.entries(configSchema.shape).map(([key, schema]) => {
    const about = schema.description ?? ('unwrap' in schema ? schema.unwrap().description : undefined);
    expect(about, key).toBeDefined();
    return `| \`${key}\` | ${fileOptions[key] ? `\`--${flagOf(key, fileOptions[key])}\`` : ''} | ${about!.replaceAll('*', '\\*')} |`;
  });
  return ['## Keys of reconcile.yaml\n', '| Key | Flag of stress | Meaning |', '| --- | --- | --- |', ...rows].join(
    '\n',
  );
}

it("keeps docs/commands.md the same as the built commands' help", async () => {
  const ids = Object.keys(commands).filter((id) => !commands[id]!.hidden);
  const parts = [
    '# Commands',
    `<!-- Generated from each command's help: npm run build && ${REGENERATE} -->`,
    'What each command prints for `--help`, and then the [keys of reconcile.yaml](#keys-of-reconcileyaml).',
    ...(await Promise.all(['reconcile', ...ids].map(section))),
    keysSection(),
  ];
  await expectPage('commands.md', parts.join('\n\n'));
});
