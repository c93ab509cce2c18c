import type {JsonMap} from '../../model/object.js';

/** Characters that a JSON string may hold as they are. */
const PLAIN = String.raw`[^"\\\0-\x1f]*`;
const ESCAPED = String.raw`${PLAIN}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN})*`;
const KEPT = `"(${PLAIN})"`;
const TEXT = `"${PLAIN}"`;
const LIST = String.raw`\[${TEXT}(?:,${TEXT})*\]`;
const NOTE = `${TEXT}:"${ESCAPED}"`;

/** The API server always writes an event's fields in this order. */
const LAYOUT = new RegExp(
  [
    String.raw`^\{"kind":"Event","apiVersion":${TEXT},"level":${TEXT},"auditID":${KEPT},"stage":"ResponseComplete",`,
    String.raw`"requestURI":"(${ESCAPED})","verb":${KEPT},`,
    String.raw`"user":\{"username":${KEPT}(?:,"uid":${TEXT})?(?:,"groups":${LIST})?`,
    String.raw`(?:,"extra":\{${TEXT}:${LIST}(?:,${TEXT}:${LIST})*\})?\},`,
    String.raw`"sourceIPs":${LIST},"userAgent":${KEPT},`,
    String.raw`"objectRef":\{"resource":${KEPT}(?:,"namespace":${KEPT})?(?:,"name":${KEPT})?(?:,"uid":${TEXT})?`,
    String.raw`(?:,"apiGroup":${KEPT})?,"apiVersion":${TEXT}(?:,"resourceVersion":${KEPT})?(?:,"subresource":${KEPT})?\},`,
    String.raw`"responseStatus":\{"metadata":\{\}(?:,"status":"Success")?,"code":(2\d\d)\},`,
    String.raw`"requestReceivedTimestamp":${KEPT},"stageTimestamp":${KEPT}`,
    String.raw`(?:,"annotations":\{${NOTE}(?:,${NOTE})*\})?\}$`,
  ].join(''),
);

/** A regular expression can overflow its stack on a huge line. */
const LONGEST = 16 * 1024;

/**
 * A fast path for the most common event, an accepted request at Metadata level; the `fast-paths` benchmark compares it
 * with JSON.parse. Returns only the fields that we use. It accepts only valid JSON, and returns undefined for any other
 * shape.
 */
export function parseMetadataEvent(line: string): JsonMap | undefined {
  const found = line.length <= LONGEST ? LAYOUT.exec(line) : null;
  if (!found) return undefined;
  const uri = found[2];
  return {
    auditID: found[1],
    stage: 'ResponseComplete',
    requestURI: uri?.includes('\\') ? (JSON.parse(`"${uri}"`) as string) : uri,
    verb: found[3],
    user: {username: found[4]},
    userAgent: found[5],
    objectRef: {
      resource: found[6],
      namespace: found[7],
      name: found[8],
      apiGroup: found[9],
      resourceVersion: found[10],
      subresource: found[11],
    },
    responseStatus: {code: Number(found[12])},
    requestReceivedTimestamp: found[13],
    stageTimestamp: found[14],
  };
}
