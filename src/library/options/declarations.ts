// Every `--help` loads this file, so it imports nothing that is slow to load.
import {RULE_IDS} from '../../judge/rule-ids.js';
import {durationProblem} from '../../model/duration.js';
import {FORMAT_CHOICES} from '../../report/files/formats.js';
import {SCENARIOS} from '../../run/stress/scenarios/index.js';
import {DEFAULT_VERSION} from '../../sandbox/version.js';
import type {OptionTable} from './option.js';
import {shardProblem} from './shard.js';
import {budgetProblem, nameProblem, operatorProblem, timeProblem, withoutLogin} from './syntax.js';

const SCENARIO_NAMES = SCENARIOS.map(({name}) => name);

const duration = {placeholder: 'DURATION', problem: (text: string) => durationProblem(text)};
export const durationOrZero = {
  placeholder: 'DURATION',
  problem: (text: string): string | undefined => durationProblem(text, true),
};
const time = {placeholder: 'TIME', problem: timeProblem};
const file = {placeholder: 'FILE', relative: 'path'} as const;
const count = {type: 'integer', placeholder: 'N'} as const;
const rules = {
  placeholder: 'RULE',
  list: 'commas',
  problem: (name: string) => nameProblem('rule', name, RULE_IDS),
} as const;

function grouped<const Table extends OptionTable>(group: string, table: Table): Table {
  return Object.fromEntries(Object.entries(table).map(([key, option]) => [key, {...option, group}])) as Table;
}

/** In reconcile.yaml, each item of `targets` may have these too. */
export const targetOptions = {
  files: {
    flag: 'filename',
    char: 'f',
    placeholder: 'FILE|DIR|-',
    list: 'repeated',
    relative: 'path',
    summary: 'Manifests: CRDs, inputs and the target.',
  },
  kustomize: {
    char: 'k',
    placeholder: 'DIR',
    list: 'repeated',
    relative: 'path',
    summary: 'Manifests that "kubectl kustomize" builds from this folder.',
  },
  helm: {
    placeholder: 'CHART',
    list: 'repeated',
    relative: 'chart',
    summary: 'Manifests that "helm template" renders from this chart.',
  },
  values: {...file, list: 'repeated', summary: 'A values file for the Helm charts.'},
  with: {placeholder: 'TYPE[/NAME]', list: 'repeated', summary: 'Copy this live object into each trial too.'},
  vary: {
    placeholder: '[TYPE/NAME:]PATH=V1,V2',
    list: 'repeated',
    summary: 'A field, and the values to move it between, as YAML. null removes it.',
  },
} as const satisfies OptionTable;

const trialOptions = {
  scenario: {
    placeholder: 'A,B',
    list: 'commas',
    problem: (name: string) => nameProblem('scenario', name, SCENARIO_NAMES),
    harmless: true,
    replay: 'omit',
    summary: `Run only these: ${SCENARIO_NAMES.join(', ')}.`,
  },
  plan: {
    placeholder: 'FILE|DIR',
    list: 'repeated',
    relative: 'plan',
    // A plan's text can hold a Secret's values.
    redact: (source: string) => (/^{[^]*secrets?(?:\.[\w.]*)?\/[^:\s]+:/i.test(source) ? '<redacted>' : source),
    summary: 'Run only these plans, in place of the scenarios. A value that begins with "{" is the plan itself.',
  },
  savePlans: {
    placeholder: 'DIR',
    relative: 'path',
    replay: 'clear',
    summary: "Save each finding's plan in this folder.",
  },
  budget: {
    placeholder: 'DURATION|none',
    problem: budgetProblem,
    harmless: true,
    summary: 'How long the run may take (default: 5m, or none with --vary or --plan).',
  },
  seed: {
    ...count,
    min: 0,
    harmless: true,
    replay: 'omit',
    summary: 'Repeat the trials of an earlier run (default: random).',
  },
  parallel: {...count, min: 1, harmless: true, summary: 'The most trials to run at once.'},
  shard: {
    placeholder: 'I/N',
    problem: shardProblem,
    inFile: 'unsaved',
    harmless: true,
    replay: 'clear',
    summary: 'Run only this share of the trials, with seed 1 unless one is given. In a parallel CI job, give auto.',
  },
  shrink: {
    type: 'boolean',
    negatable: true,
    harmless: true,
    summary: 'Cut each failure down to its fewest steps (default: on).',
  },
  shrinkTime: {...duration, harmless: true, summary: 'How long to spend on shrinking (default 30s).'},
} as const satisfies OptionTable;

const testClusterOptions = {
  operator: {
    placeholder: 'TYPE/NAME[/CONTAINER]|none',
    problem: operatorProblem,
    harmless: true,
    summary: 'The workload in the manifests that COMMAND stands in for (default: found by its RBAC).',
  },
  stop: {
    placeholder: 'CMD',
    relative: 'shell',
    summary: 'A shell command that stops a controller that runs elsewhere.',
  },
  start: {placeholder: 'CMD', relative: 'shell', summary: 'A shell command that starts that controller again.'},
  upgradeFrom: {
    placeholder: 'CMD',
    relative: 'shell',
    summary: 'A shell command that runs an older version of COMMAND, for the scenario upgrade.',
  },
  sameNamespace: {
    type: 'boolean',
    harmless: true,
    summary: 'Put the copies in the current namespace, and make no scratch ones.',
  },
  allowReference: {
    placeholder: 'TYPE[/NAME]',
    list: 'repeated',
    summary: 'Let the copies refer to this object of yours, which the controller only reads.',
  },
  unconfined: {type: 'boolean', summary: "Let COMMAND see and change objects that are not the run's."},
  dryRun: {type: 'boolean', harmless: true, inFile: 'unsaved', summary: 'Show what would be run, and change nothing.'},
  yes: {
    type: 'boolean',
    char: 'y',
    inFile: 'unsaved',
    summary: "Don't ask before creating objects. In a file, it counts only with --config.",
  },
  sandbox: {type: 'boolean', group: 'SANDBOX', harmless: true, summary: 'Run on a throw-away real control plane.'},
} as const satisfies OptionTable;

export const sandboxOptions = grouped('SANDBOX', {
  kubernetesVersion: {
    placeholder: 'VERSION',
    harmless: true,
    summary: `The sandbox's Kubernetes version, such as 1.31, 1.29.4 or latest (default: ${DEFAULT_VERSION}).`,
  },
  controllers: {
    placeholder: 'LIST',
    harmless: true,
    summary: "Built-in controllers that the sandbox runs, such as '*,-deployment', or none (default: *).",
  },
  assets: {
    placeholder: 'DIR',
    relative: 'path',
    summary: 'A folder with etcd, kube-apiserver and kube-controller-manager (default: $KUBEBUILDER_ASSETS).',
  },
});

export const sourceOptions = {
  auditLog: {...file, list: 'repeated', harmless: true, summary: "Follow the API server's audit log, to see 409s."},
  logs: {
    placeholder: 'FILE|-|TYPE/NAME',
    list: 'repeated',
    relative: 'log',
    harmless: true,
    summary: "Follow the controller's log, to see 409s: a file, stdin or a workload's Pods.",
  },
  logsNamespace: {
    placeholder: 'NAMESPACE',
    harmless: true,
    summary: 'The namespace of the workload whose logs are followed (default: the current one).',
  },
} as const satisfies OptionTable;

/** The library has no use for this one, since it prints nothing. */
export const printOptions = {
  output: {
    char: 'o',
    choices: ['text', 'json', 'jsonl'],
    harmless: true,
    inFile: 'unsaved',
    replay: 'omit',
    summary: 'json: one report. jsonl: a line for each thing that happens, then the report.',
  },
} as const satisfies OptionTable;

const outputFileOptions = {
  record: {...file, replay: 'clear', summary: 'Save the history to this file as it happens.'},
  report: {...file, list: 'repeated', replay: 'clear', summary: `Write a report: ${FORMAT_CHOICES}.`},
} as const satisfies OptionTable;

export const verdictOptions = grouped('VERDICT', {
  timeout: {...duration, harmless: true, summary: 'How long a change may take to settle (default 30s).'},
  quietPeriod: {...duration, harmless: true, summary: 'How long it must then stay settled (default 2s).'},
  allow: {...rules, harmless: true, summary: 'Report this rule, but never fail on it.'},
  failOn: {...rules, harmless: true, summary: 'Fail on this rule, though it is only a warning.'},
  strict: {type: 'boolean', harmless: true, summary: 'Fail on every warning.'},
  maxConflicts: {...count, min: 0, harmless: true, summary: 'Fail on more than this many Conflicts.'},
});

/** kubectl's own connection flags. */
export const kubectlOptions = {
  namespace: {char: 'n', placeholder: 'NAME', harmless: true, summary: "The namespace (default: the context's)."},
  ...grouped('KUBECTL', {
    kubeconfig: {...file, summary: 'The kubeconfig to use.'},
    kuberc: {...file, summary: "kubectl's preferences, for their policy on credential plugins."},
    context: {placeholder: 'NAME', harmless: true, summary: 'The kubeconfig context to use.'},
    cluster: {placeholder: 'NAME', summary: 'The kubeconfig cluster to use.'},
    user: {placeholder: 'NAME', summary: 'The kubeconfig user to use.'},
    server: {char: 's', placeholder: 'URL', sanitize: withoutLogin, summary: "The API server's address."},
    token: {placeholder: 'TOKEN', inFile: false, replay: 'omit', summary: 'A bearer token.'},
    as: {placeholder: 'USER', summary: 'A user to impersonate.'},
    asGroup: {placeholder: 'GROUP', list: 'repeated', summary: 'A group to impersonate.'},
    asUid: {placeholder: 'UID', summary: 'A UID to impersonate.'},
    certificateAuthority: {...file, summary: "The server's certificate authority."},
    clientCertificate: {...file, summary: 'A client certificate.'},
    clientKey: {...file, summary: "The client certificate's key."},
    tlsServerName: {placeholder: 'NAME', summary: "The name on the server's certificate."},
    insecureSkipTlsVerify: {type: 'boolean', summary: "Don't check the server's certificate."},
    requestTimeout: {...durationOrZero, harmless: true, summary: 'How long to wait for one request.'},
  }),
} as const satisfies OptionTable;

export const stressOptions = {
  ...targetOptions,
  ...trialOptions,
  ...testClusterOptions,
  ...sandboxOptions,
  ...sourceOptions,
  ...outputFileOptions,
  ...verdictOptions,
  ...kubectlOptions,
};

export const watchOptions = {
  files: {...targetOptions.files, summary: 'Watch the objects that these manifests name.'},
  kustomize: {
    ...targetOptions.kustomize,
    summary: 'Watch the objects that "kubectl kustomize" builds from this folder.',
  },
  allNamespaces: {
    type: 'boolean',
    char: 'A',
    summary: 'Watch every namespace. With no target, look for what is wrong on every kind.',
  },
  selector: {char: 'l', placeholder: 'LABELS', summary: 'Watch the targets with these labels.'},
  with: {placeholder: 'TYPE[/NAME]', list: 'repeated', summary: "Also follow what the target reads but doesn't own."},
  for: {...duration, summary: 'End after this long.'},
  untilConverged: {type: 'boolean', summary: 'End once every target has converged, or at --timeout.'},
  ...sourceOptions,
  ...outputFileOptions,
  ...verdictOptions,
  ...kubectlOptions,
} as const satisfies OptionTable;

export const checkOptions = {
  ...grouped('FILTER', {
    namespace: {char: 'n', placeholder: 'NAME', summary: 'Only objects in this namespace.'},
    kind: {
      placeholder: 'TYPE',
      list: 'commas',
      summary: 'Only objects of this type: Deployment, deploy or deployments.apps.',
    },
    name: {placeholder: 'NAME', summary: 'Only objects with this name.'},
    client: {placeholder: 'TEXT', summary: 'Only the 409s of users or agents that contain this.'},
    since: {...time, summary: 'Only from this time on: RFC 3339, or an age such as 2h.'},
    until: {...time, summary: 'Only up to this time.'},
  }),
  ...outputFileOptions,
  ...verdictOptions,
};

/** The options that are keys at the top of reconcile.yaml. */
export const fileOptions: OptionTable = Object.fromEntries(
  Object.entries<OptionTable[string]>({...stressOptions, ...printOptions}).filter(([, {inFile}]) => inFile !== false),
);
