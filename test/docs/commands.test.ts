import {expect, it} from 'vitest';
import {commands} from '../../src/commands/list.js';
import {kubectl} from '../support/control-plane.js';
import {expectPage, REGENERATE} from './page.js';

async function section(id: string) {
  const words = id.split(':');
  const {code, stdout, stderr} = await kubectl([...words, '--help'], {env: {OCLIF_COLUMNS: '100', NO_COLOR: '1'}});
  expect({code, stderr}).toEqual({code: 0, stderr: ''});
  expect(stdout).toContain('USAGE');
  return `## kubectl ${words.join(' ')}\n\n\`\`\`text\n${stdout.replace(/ +$/gm, '').trim()}\n\`\`\``;
}

it("keeps docs/commands.md the same as the built commands' help", async () => {
  const ids = Object.keys(commands).filter((id) => !commands[id]!.hidden);
  const parts = [
    '# Commands',
    `<!-- Generated from each command's help: npm run build && ${REGENERATE} -->`,
    'What each command prints for `--help`.',
    ...(await Promise.all(['reconcile', ...ids].map(section))),
  ];
  await expectPage('commands.md', parts.join('\n\n'));
});
