// The layers of src, from the top. Imports point down only, and folders in one layer don't import each other.
const LAYERS = [
  ['cli'],
  ['index\\.ts'],
  ['library'],
  ['run', 'report', 'demo'],
  ['sandbox', 'controller', 'tap', 'sources', 'cleanup'],
  ['kube', 'process'],
  ['judge', 'files'],
  ['model'],
];

const layerRules = LAYERS.flatMap((layer, depth) =>
  layer.flatMap((name) => {
    const barred = [...LAYERS.slice(0, depth).flat(), ...layer.filter((other) => other !== name)];
    if (barred.length === 0) return [];
    return {
      name: 'layers',
      severity: 'error',
      from: {path: `^src/${name}(/|$)`},
      to: {path: `^src/(${barred.join('|')})(/|$)`},
    };
  }),
);

export default {
  forbidden: [
    ...layerRules,
    {name: 'no-file-cycle', severity: 'error', from: {}, to: {circular: true}},
    {name: 'no-folder-cycle', severity: 'error', scope: 'folder', from: {}, to: {circular: true}},
    {
      name: 'outside-the-layers',
      comment: 'index.ts is the only loose file, and every folder is in a layer.',
      severity: 'error',
      module: {path: '^src/', pathNot: `^src/(${LAYERS.flat().join('|')})(/|$)`, numberOfDependentsLessThan: 100},
      from: {},
    },
  ],
  options: {includeOnly: '^src/', tsPreCompilationDeps: true, tsConfig: {fileName: 'tsconfig.json'}},
};
