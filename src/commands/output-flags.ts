import {Flags} from '@oclif/core';
import {repeatable} from './repeatable.js';

export const outputFlags = {
  output: Flags.option({
    char: 'o',
    options: ['text', 'json', 'jsonl'] as const,
    default: 'text' as const,
    summary: 'json: one report. jsonl: a line for each thing that happens, then the report.',
  })(),
  record: Flags.string({helpValue: 'FILE', summary: 'Save the history to this file as it happens.'}),
  report: Flags.string({
    ...repeatable,
    helpValue: 'FILE',
    summary: 'Write a report: .json, .xml (JUnit), .md or .html.',
  }),
};
