interface StartFailure {
  cause: string;
  /** Matches a line of the controller's output. */
  line: RegExp;
  nextStep(match: string[]): string;
}

const FORBIDDEN =
  /User \\*"([^"\\]+)\\*" cannot (\w+) resource \\*"([^"\\]+)\\*" in API group \\*"([^"\\]*)\\*"(?: in the namespace \\*"([^"\\]+))?/;
const INSTALLATION = "the operator's own manifests (-k config/default, or --helm CHART)";

/** Why controllers usually die at start. Where a line matches several, the first is used. */
const START_FAILURES: StartFailure[] = [
  {
    cause: 'RBAC',
    line: FORBIDDEN,
    nextStep: ([, user, verb, resource, group, namespace]) =>
      `${user} may not ${verb} ${resource}${group ? `.${group}` : ''}${namespace ? ` in namespace ${namespace}` : ''}. Add that to its role.`,
  },
  {
    cause: 'port',
    line: /address (?:already )?in use|EADDRINUSE|AddrInUse/i,
    nextStep: () => 'A port that it listens on is taken. Stop the program that has it, or give the controller another.',
  },
  {
    cause: 'proxy',
    line: /ProxyProtocol(?:Disabled|Unsupported)|configured proxy .* (?:requires|uses)/,
    nextStep: () =>
      'Its client uses HTTPS_PROXY even for 127.0.0.1. Start the command with: env -u HTTPS_PROXY -u https_proxy',
  },
  {
    cause: 'certificate',
    line: /(?:tls\.(?:crt|key)|serving-certs|\.pem)\b.*(?:no such file|not found|does not exist)|(?:no such file|NoSuchFile|FileNotFound).*(?:tls\.(?:crt|key)|\.pem)\b/i,
    nextStep: () =>
      `It has no serving certificate. Give ${INSTALLATION}, and pass it {args}, or {certs} as its certificate folder.`,
  },
  {
    cause: 'leader election',
    line: /leader.?election.?namespace|namespace.*leader.?election|leader.*(?:not running in-cluster|namespace not found)/i,
    nextStep: () =>
      'Outside a Pod it cannot detect the namespace for its leader election. Name one with its own flag, or turn the election off, as with --leader-elect=false at the end of the command.',
  },
  {
    cause: 'in-cluster config',
    line: /in-?cluster config|KUBERNETES_SERVICE_HOST|Service host\/port is not set|serviceaccount\/(?:token|ca\.crt)/i,
    nextStep: () =>
      "It looks for a Pod's credentials. It must read $KUBECONFIG, or take {kubeconfig} in an argument, as in --kubeconfig={kubeconfig}.",
  },
  {
    cause: 'namespace file',
    line: /serviceaccount\/namespace|namespace not found for current environment/i,
    nextStep: () =>
      'It reads its namespace from a file that only a Pod has. Give it the namespace by its own flag or variable.',
  },
  {
    cause: 'CRD',
    line: /no matches for kind \\*"(\w+)|could not find the requested resource|CRD is not|is the CRD installed/i,
    nextStep: ([, kind]) => `The server does not serve ${kind ?? 'a kind that it needs'}. Add the CRD with another -f.`,
  },
  {
    cause: 'variable',
    line: /KeyError: '([A-Z][A-Z\d_]+)'|\b([A-Z][A-Z\d]*_[A-Z\d_]+)\b.{0,40}\b(?:must be set|not set|unset|is required|not found|is empty|missing|not defined)|(?:[Mm]issing|[Rr]equired|[Uu]nable to find|[Nn]ot set).{0,40}\b([A-Z][A-Z\d]*_[A-Z\d_]+)\b/,
    nextStep: ([, ...names]) => `It needs the variable ${names.find(Boolean)}. Set it, or give ${INSTALLATION}.`,
  },
  {
    cause: 'file',
    line: /(?:open|stat|read) (\/\S+): no such file|No such file or directory: '(\/[^']+)'/,
    nextStep: ([, ...paths]) =>
      `It needs the file ${paths.find(Boolean)}. Only mounted ConfigMaps and Secrets are provided, at the paths in {args}; init containers don't run. Give it another path with its own flag.`,
  },
];

/** The advice for the last line that shows a known cause. */
export function nextStepFor(lines: string[]): {cause: string; nextStep: string} | undefined {
  for (const text of lines.toReversed()) {
    for (const failure of START_FAILURES) {
      const match = failure.line.exec(text);
      if (match) return {cause: failure.cause, nextStep: failure.nextStep([...match])};
    }
  }
  return undefined;
}

/** The advice, if the line reports a request that RBAC denied. */
export function refusalIn(line: string): string | undefined {
  return line.includes(' cannot ') && FORBIDDEN.test(line) ? nextStepFor([line])?.nextStep : undefined;
}
