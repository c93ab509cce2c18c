const MIB = 1024 * 1024;

/** How large an input may be. Each is far above what a cluster stores or people write; docs/reference.md states them. */
export const LIMITS = {
  /** Bytes in one line or record of a log, as UTF-8. The API server takes no request over 3 MiB, and an audit event holds two bodies. */
  lineLength: 32 * MIB,
  /** Levels of objects and lists within one another. */
  nesting: 256,
  /** Characters that aliases may add to a YAML file once they are written out, with one more for each value. */
  yamlAliases: 4 * MIB,
  /** Bytes in a file that is parsed whole, and in what kustomize or helm prints. A big bundle of CRDs is 10 MB. */
  yamlFile: 32 * MIB,
  /** Tokens in a YAML file. Each takes a few microseconds and a few hundred bytes. A megabyte of CRDs has 50,000 to 105,000. */
  yamlTokens: 1_500_000,
  /** Characters between one pair of double quotes. The parser takes 32 bytes for each. */
  yamlQuoted: 4 * MIB,
  /** Bytes of a request, a reply or a watch event that the tap parses. It passes on larger ones unread. */
  tapBody: 8 * MIB,
  /** The highest compression ratio, checked once the output exceeds `gzipAllowance`. A log has about 20, and one repeated byte 1,000. */
  gzipRatio: 500,
  gzipAllowance: 256 * MIB,
  /** A stream that CloudWatch has gzipped may be gzipped again on its way to a bucket, and once more by whoever saves it. */
  gzipLayers: 3,
  /** The N of `--shard I/N`. */
  shards: 1000,
};

export function showMebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
