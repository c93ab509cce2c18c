const MIB = 1024 * 1024;

/** How large an input may be. Each is far above what a cluster stores or people write; docs/limits.md states them. */
export const LIMITS = {
  /** Characters in one line or JSON record. The API server takes no request over 3 MiB, and an audit event holds two bodies. */
  lineLength: 32 * MIB,
  /** Levels of objects and lists within one another. */
  nesting: 256,
  /** Characters that aliases may add to a YAML file once they are written out, with one more for each value. */
  yamlAliases: 4 * MIB,
  /** Bytes in a manifest file or a reconcile.yaml. */
  yamlFile: 256 * MIB,
  /** Bytes of a request, a reply or a watch event that the tap looks into. It passes on larger ones unread. */
  tapBody: 8 * MIB,
  /** Text that one byte of a gzip file may become, once there is more than the allowance. A log gives about 20, and one repeated byte 1,000. */
  gzipRatio: 500,
  gzipAllowance: 256 * MIB,
  /** The N of `--shard I/N`. */
  shards: 1000,
};
