// Scores the reading of statuses against the labelled objects in a checkout of argoproj/argo-cd.
import {createHash} from 'node:crypto';
import {readdirSync, readFileSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {parseArgs} from 'node:util';
import {parse, parseAllDocuments} from 'yaml';
import {isPending, statusOf} from '../../src/judge/status.js';

const {values, positionals} = parseArgs({options: {misses: {type: 'boolean'}}, allowPositionals: true});
if (positionals.length !== 1) throw new Error('Give one folder: resource_customizations, in a checkout of Argo CD.');
const folder = positionals[0]!;

/** The rules are built on the kinds whose hash is even. Look at no others, or their figures will mean nothing. */
const isHeldOut = (kind: string) => createHash('sha256').update(kind).digest()[0]! % 2 === 1;

const cases = readdirSync(folder, {recursive: true, encoding: 'utf8'})
  .filter((path) => basename(path) === 'health_test.yaml')
  .sort()
  .flatMap((path) =>
    parse(readFileSync(join(folder, path), 'utf8')).tests.flatMap(({inputPath, healthStatus}) => {
      if (!inputPath || !healthStatus) return [];
      const file = join(dirname(path), inputPath);
      const documents = parseAllDocuments(readFileSync(join(folder, file), 'utf8'), {uniqueKeys: false});
      const object = documents.map((document) => document.toJS()).find(Boolean);
      const status = statusOf({apiVersion: '', ...object, metadata: {...object.metadata}});
      const result =
        status.state === 'current' && !status.doubt
          ? 'pass'
          : isPending(status) && !status.isBlameless
            ? 'fail'
            : 'inconclusive';
      return {kind: dirname(path), file, label: healthStatus.status, result, message: status.doubt ?? status.message};
    }),
  );

const isBad = ({label}) => label === 'Progressing' || label === 'Degraded';
const isHealthy = ({label}) => label === 'Healthy';
const score = (some: typeof cases) => ({
  kinds: new Set(some.map(({kind}) => kind)).size,
  'Progressing or Degraded': some.filter(isBad).length,
  'of those, pass': some.filter((each) => isBad(each) && each.result === 'pass').length,
  Healthy: some.filter(isHealthy).length,
  pass: some.filter((each) => isHealthy(each) && each.result === 'pass').length,
  fail: some.filter((each) => isHealthy(each) && each.result === 'fail').length,
});

const builtOn = cases.filter(({kind}) => !isHeldOut(kind));
if (values.misses) {
  const misses = builtOn.filter((each) =>
    isHealthy(each) ? each.result !== 'pass' : isBad(each) && each.result === 'pass',
  );
  for (const {label, result, file, message} of misses) console.log(`${label} ${result} ${file}: ${message}`);
  console.table({'built on': score(builtOn)});
} else {
  const heldOut = cases.filter(({kind}) => isHeldOut(kind));
  console.table({'built on': score(builtOn), 'held out': score(heldOut), all: score(cases)});
}
