import {Document} from 'yaml';
import {CONFIG_NAME} from '../../library/config/find.js';
import {VERSION, type Config} from '../../library/config/schema.js';
import {quoteCiCommands} from '../../model/printable-yaml.js';
import {shellWords} from '../../model/shell.js';
import type {Proposal} from './propose.js';

/** The file names this even though it is missing, so that a run fails and does not stress some other object. */
const SAMPLE_TO_WRITE = 'sample.yaml';

export function proposalToYaml({command, build, kustomize, helm, installation, samples}: Proposal): string {
  const files = [...new Set([...installation, ...(samples.length > 0 ? samples : [SAMPLE_TO_WRITE])])];
  const config: Config = {version: VERSION, sandbox: true, command, kustomize, helm, files};
  const document = new Document(config);
  if (command) document.set('command', document.createNode(command, {flow: true}));
  return [
    '# Run this with "kubectl reconcile-stress". Paths are relative to this file.',
    ...(build ? [`# Build first: ${build}`] : []),
    quoteCiCommands(document.toString({lineWidth: 0, flowCollectionPadding: false})).trimEnd(),
    ...(command ? [] : ['# command: [./operator]']),
    ...((kustomize ?? helm) && !command?.includes('{args}')
      ? ["# To give the command its Pod's arguments, add '{args}' to it."]
      : []),
    ...(helm ? ['# values: [my-values.yaml]'] : []),
    '',
  ].join('\n');
}

export function summaryOf({found, command, build, kustomize, helm, installation, samples}: Proposal): string {
  const installed = [kustomize ?? helm ?? [], installation].flat();
  const steps = [
    ...(command ? [] : [`Set command in ${CONFIG_NAME} to what starts the operator.`]),
    ...(samples.length > 0 ? [] : [`Write ${SAMPLE_TO_WRITE}, with an object for the operator to reconcile.`]),
  ];
  return [
    `Found ${found.join(' and ')}. Wrote ${CONFIG_NAME}:`,
    `  Installs  ${installed.join(', ') || 'nothing was found'}`,
    `  Stresses  ${samples.join(', ') || 'no sample was found'}`,
    `  Starts    ${command ? shellWords(command) : 'no command was found'}`,
    '',
    ...steps,
    steps.length > 0 ? 'Then run:' : 'Next, run:',
    ...[build ?? [], 'kubectl reconcile-stress'].flat().map((line) => `  ${line}`),
  ].join('\n');
}
