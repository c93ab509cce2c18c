// Builds the release archive, which both npm and Krew install, and writes the Krew manifests that describe it.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {parseArgs} from 'node:util';
import {stringify} from 'yaml';

const PLUGINS = [
  ['reconcile', 'Test whether a controller converges'],
  ['reconcile-watch', 'Watch a controller and judge whether it converges'],
  ['reconcile-stress', 'Provoke a controller and compare its end states'],
  ['reconcile-check', 'Judge recordings and logs of a controller'],
];

const root = join(import.meta.dirname, '..');
const {baseUrl, homepage} = addressesOf(process.argv.slice(2));
const {name, version, description} = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const archive = `${name}-${version}.tgz`;

mkdirSync(join(root, 'release'), {recursive: true});
// With ignore-scripts in the user's npmrc, npm would pack whatever lies in dist/.
execFileSync('npm', ['pack', '--loglevel=error', '--ignore-scripts=false', '--pack-destination=release'], {
  cwd: root,
  stdio: ['ignore', 'ignore', 'inherit'],
});
const sha256 = createHash('sha256')
  .update(readFileSync(join(root, 'release', archive)))
  .digest('hex');
console.log(`${sha256}  release/${archive}`);

const header = [
  '# Written by `npm run release`. The sha256 is that of the archive built then: run it again before you install.',
  ...(baseUrl ? [] : ['# The archive is not published, so the uri is a local path. Give it to Krew with --archive.']),
];
mkdirSync(join(root, 'krew'), {recursive: true});
for (const [plugin, shortDescription] of PLUGINS) {
  const yaml = stringify(manifestOf(plugin, shortDescription), {singleQuote: true, lineWidth: 0});
  // Krew's index wants each file named after its plugin.
  for (const file of [`krew/${plugin}.yaml`, ...(plugin === 'reconcile' ? ['plugin.yaml'] : [])]) {
    writeFileSync(join(root, file), [...header, yaml].join('\n'));
    console.log(`wrote ${file}`);
  }
}

function manifestOf(plugin, shortDescription) {
  return {
    apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
    kind: 'Plugin',
    metadata: {name: plugin},
    spec: {
      version: `v${version}`,
      shortDescription,
      homepage,
      // Krew prints it as it is, and its index wants lines of 80 characters at most.
      description: `${description}.`.replace(/(.{1,80})(?: |$)/g, '$1\n'),
      caveats: 'Needs Node.js 20.20 or later on PATH.',
      platforms: [
        {
          selector: {matchExpressions: [{key: 'os', operator: 'In', values: ['linux', 'darwin']}]},
          uri: `${baseUrl ?? 'release'}/${archive}`,
          sha256,
          files: ['bin', 'dist', 'package.json', 'LICENSE'].map((path) => ({from: `package/${path}`, to: '.'})),
          bin: `bin/kubectl-${plugin.replaceAll('-', '_')}`,
        },
      ],
    },
  };
}

function addressesOf(args) {
  try {
    const {values} = parseArgs({args, options: {'base-url': {type: 'string'}, homepage: {type: 'string'}}});
    const wrong = Object.values(values).find((url) => !/^https?:\/\/\S+$/.test(url));
    if (wrong !== undefined) throw new Error(`"${wrong}" is not an http(s) address`);
    return {baseUrl: values['base-url']?.replace(/\/+$/, ''), homepage: values.homepage};
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    console.error('usage: npm run release [-- --base-url URL --homepage URL]');
    process.exit(2);
  }
}
