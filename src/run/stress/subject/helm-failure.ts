const MAX_ERROR_LINES = 8;

export type HelmError = NodeJS.ErrnoException & {stderr?: Buffer};

/** The message for a failed `helm template`, with what to do about it. */
export function explainHelmFailure(chart: string, {code, stderr: bytes, message}: HelmError): string {
  const stderr = bytes?.toString();
  if (code === 'ENOENT') {
    return '--helm needs helm, which is not on the PATH. Install it with "brew install helm" or "conda install -c conda-forge kubernetes-helm", or see https://helm.sh/docs/intro/install/.';
  }
  const reason = (/^Error: (.*)/ms.exec(stderr ?? '')?.[1] ?? (stderr || message))
    // The value may be a password.
    .replace(/: '.*' (does not match pattern|is not valid)/g, ': the value $1')
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('Use --debug'))
    .slice(0, MAX_ERROR_LINES)
    .join('\n');
  const missing = /missing in charts\/ directory: (.*)/.exec(reason)?.[1];
  if (missing) return `The chart ${chart} lacks its dependencies: ${missing}. Run "helm dependency build ${chart}".`;
  if (/Chart\.yaml file is missing|unable to detect chart/.test(reason)) {
    return `--helm ${chart} has no Chart.yaml. Give the chart's own folder or, for plain manifests, use -f ${chart}.`;
  }
  const advice: Array<[RegExp, string]> = [
    [/requires kubeVersion/, 'Choose a version that it supports, as with --sandbox --kubernetes-version.'],
    [/execution error|specifications of the schema|nil pointer/, 'Give the values that it needs with --values FILE.'],
    [
      /^(?:repo|path) .* not found|^non-absolute URL/,
      'Give a chart folder, an archive, REPO/NAME or an oci:// address.',
    ],
  ];
  const next = advice.find(([pattern]) => pattern.test(reason))?.[1];
  return `"helm template ${chart}" failed: ${reason}${next ? `\n${next}` : ''}`;
}
