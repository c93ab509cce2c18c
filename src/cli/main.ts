import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {Config, Help, settings} from '@oclif/core';
import {escapeCiCommandsOn} from '../model/ci-commands.js';
import {printError} from './terminal/failure.js';
import {catchInterruptions, crashed} from './terminal/interruption.js';
import {commands} from './commands/list.js';
import {UserError} from '../model/user-error.js';

export {commands};

const HELP = ['--help', '-h'];

/** Runs `kubectl reconcile ARGV…`, and exits. */
export async function main(argv: string[]): Promise<never> {
  const marker = argv.slice(0, 2).indexOf('__complete');
  if (marker !== -1) return printCompletions(argv.toSpliced(marker, 1));
  for (const stream of [process.stdout, process.stderr]) escapeCiCommandsOn(stream);
  catchInterruptions();
  let code: number;
  try {
    code = await dispatch(argv);
  } catch (error) {
    code = printError(error, commandLineOf(idOf(argv[0]) ?? 'reconcile'));
  }
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(crashed() ? 2 : code);
}

async function printCompletions(words: string[]): Promise<never> {
  const {complete} = await import('./completion/complete.js');
  const byName = new Map(Object.entries(commands).map(([id, command]) => [shortName(id), command]));
  const reply = await complete(byName, words);
  await new Promise((done) => process.stdout.write(reply, done));
  process.exit(0);
}

async function dispatch([name = '--help', ...rest]: string[]): Promise<number> {
  if (name === 'help') return dispatch([...rest, '--help']);
  const config = await loadConfig();
  const own = [name, ...(rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest)];
  const id = idOf(name);
  const command = id === undefined ? undefined : config.findCommand(id);
  if (name === 'version' || own.includes('--version')) {
    process.stdout.write(`${config.name} ${config.version}\n`);
  } else if (HELP.includes(name)) {
    process.stdout.write(overview(config));
  } else if (!command) {
    const names = Object.keys(commands).map(shortName).join(', ');
    throw new UserError(`unknown command "${name}". Give one of these first: ${names}`);
  } else if (own.some((word) => HELP.includes(word))) {
    await new Help(config).showCommandHelp(command);
  } else {
    const result = await config.runCommand(command.id, rest, command);
    return typeof result === 'number' ? result : Number(process.exitCode ?? 0);
  }
  return 0;
}

/** oclif crashes for a user with no passwd entry unless HOME and SHELL are set. Controllers must not inherit ours. */
async function loadConfig(): Promise<Config> {
  const missing = Object.entries({HOME: tmpdir(), SHELL: '/bin/sh'}).filter(([name]) => !process.env[name]);
  Object.assign(process.env, Object.fromEntries(missing));
  settings.enableAutoTranspile = false;
  try {
    return await Config.load({root: join(import.meta.dirname, '..'), userPlugins: false, devPlugins: false});
  } finally {
    for (const [name] of missing) delete process.env[name];
  }
}

function overview(config: Config): string {
  const help = new Help(config);
  const ids = Object.keys(commands);
  const list = ids.map((id) => [commandLineOf(id), commands[id]?.summary ?? commands[id]?.description?.split('\n')[0]]);
  const sections = [
    'Does a Kubernetes controller end in the state that the latest spec asks for?',
    help.section('USAGE', `$ kubectl reconcile ${ids.map(shortName).join('|')} [FLAGS]`),
    help.section('COMMANDS', help.renderList(list, {indentation: 2, spacer: '\n'})),
    help.section(
      'EXAMPLES',
      [
        '$ kubectl reconcile demo',
        '$ kubectl reconcile init',
        '$ kubectl reconcile-watch deploy/web -n shop',
        '$ kubectl reconcile-stress -k config/default -f config/samples --sandbox -- go run ./cmd',
      ].join('\n'),
    ),
    help.section('EXIT CODES', '0 pass, 1 fail, 2 could not run, 3 inconclusive'),
  ];
  return `${sections.join('\n\n')}\n`;
}

function idOf(name: string | undefined): string | undefined {
  return Object.keys(commands).find((id) => shortName(id) === name);
}

function shortName(id: string): string {
  return id.replace(/^reconcile[-:]/, '');
}

function commandLineOf(id: string): string {
  return `kubectl ${id.replace(':', ' ')}`;
}
