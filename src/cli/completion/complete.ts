import {setTimeout as sleep} from 'node:timers/promises';
import type {Command} from '@oclif/core';
import {parseDuration} from '../../model/duration.js';
import {readFlag, readLine, type Line} from './line.js';
import {render, type Offer} from './offer.js';
import {argValues, flagNames, flagValues} from './suggest.js';

const DEADLINE_MS = 2000;

/** Answers kubectl, whose last word is the one being typed. On any failure, the answer is "nothing". */
export async function complete(commands: Map<string, Command.Class>, words: string[]): Promise<string> {
  const typed = words.at(-1) ?? '';
  const [name, ...before] = words.slice(0, -1);
  if (name === undefined || (name === 'help' && before.length === 0)) {
    const subcommands = [...commands].map(([word, {summary}]) => ({word, about: summary}));
    const others = name ? [] : typed.startsWith('-') ? ['--help', '--version'] : ['help', 'version'];
    return render([...subcommands, ...others.map((word) => ({word}))], typed);
  }
  const command = commands.get(name);
  if (!command) return render([], typed);
  if (before.includes('--')) return render('files', typed);

  const flags = command.flags ?? {};
  const line = readLine(before, flags);
  if (line.awaited !== undefined) return renderInTime(flagValues(line.awaited, flags, line, typed), line, typed);
  if (!typed.startsWith('-')) return renderInTime(argValues(command, name, line, typed), line, typed);
  const {name: flag, value = ''} = readFlag(typed, flags);
  // kubectl's shell scripts put "--flag=" back themselves.
  if (flag !== undefined && typed.includes('=')) return renderInTime(flagValues(flag, flags, line, value), line, value);
  return render(flagNames(flags), typed);
}

async function renderInTime(offer: Promise<Offer>, {given}: Line, typed: string): Promise<string> {
  const timeout = given.get('request-timeout')?.at(-1)?.replace(/^\d+$/, '$&s');
  const deadline = sleep(parseDuration(timeout ?? '') || DEADLINE_MS, []);
  return render(await Promise.race([offer, deadline]).catch(() => []), typed);
}
