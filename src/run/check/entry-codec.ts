import type {WriteSeen} from '../../model/entry.js';
import type {EvidenceEntry} from './evidence-entry.js';
import type {Codec} from './sort/disk-sorter.js';
import type {ByteBuffer} from './sort/byte-buffer.js';

/** The fields that repeat across a log's writes: who did what to which resource, with what result. */
type WriteTemplate = Pick<WriteSeen, 'source' | 'user' | 'agent' | 'verb' | 'resource' | 'subresource' | 'code'>;

const ENCODED_FIELDS = new Set<string>([
  ...['type', 'source', 'user', 'agent', 'verb', 'resource', 'subresource', 'code'],
  ...['id', 'startedAt', 'namespace', 'name', 'sentVersion'],
]);
/** Written instead of a template's index when the entry is stored as JSON. */
const AS_JSON = 0xffff;
const MAX_TEMPLATES = 20_000;
const MAX_TEMPLATES_PER_USER = 200;
const MAX_TEMPLATE_LENGTH = 1024;

/**
 * Encodes an accepted write from an audit log, which is nearly every entry, in a few bytes, and any other entry as
 * JSON. The `fast-paths` benchmark measures the gain.
 */
export class EntryCodec implements Codec<EvidenceEntry> {
  readonly #templates: WriteTemplate[] = [];
  /** Indexes into `#templates`. */
  readonly #byUser = new Map<string | undefined, number[]>();

  encode(entry: EvidenceEntry, buffer: ByteBuffer): void {
    const start = buffer.position;
    if (this.#encodeWrite(entry, buffer)) return;
    buffer.position = start;
    buffer.writeUint16(AS_JSON);
    buffer.writeJson(entry);
  }

  decode(buffer: ByteBuffer): EvidenceEntry {
    const template = this.#templates[buffer.readUint16()];
    if (!template) return buffer.readJson() as EvidenceEntry;
    const at = buffer.readNumber();
    const draft: WriteSeen = {
      type: 'write',
      source: template.source,
      id: buffer.readShortText(),
      startedAt: buffer.readNumber(),
      user: template.user,
      agent: template.agent,
      verb: template.verb,
      resource: template.resource,
      namespace: buffer.readShortText(),
      name: buffer.readShortText(),
      subresource: template.subresource,
      code: template.code,
      sentVersion: buffer.readShortText(),
    };
    return {draft, at};
  }

  #encodeWrite({draft, at, recording, identity}: EvidenceEntry, buffer: ByteBuffer): boolean {
    if (draft.type !== 'write' || at === undefined || draft.startedAt === undefined) return false;
    if (recording !== undefined || identity !== undefined || hasOtherFields(draft)) return false;
    const template = this.#indexOf(draft);
    if (template === undefined) return false;
    buffer.writeUint16(template);
    buffer.writeNumber(at);
    if (!buffer.writeShortText(draft.id)) return false;
    buffer.writeNumber(draft.startedAt);
    return (
      buffer.writeShortText(draft.namespace) &&
      buffer.writeShortText(draft.name) &&
      buffer.writeShortText(draft.sentVersion)
    );
  }

  #indexOf(write: WriteSeen): number | undefined {
    const indexes = this.#byUser.get(write.user) ?? [];
    for (const index of indexes) if (isSame(this.#templates[index], write)) return index;
    const {source, user, agent, verb, resource, subresource, code} = write;
    const isFull = this.#templates.length === MAX_TEMPLATES || indexes.length === MAX_TEMPLATES_PER_USER;
    if (isFull || [user, agent, resource, subresource].join().length > MAX_TEMPLATE_LENGTH) return undefined;
    // A copy, since a slice of a line keeps the whole chunk that it was read in alive.
    const template = structuredClone({source, user, agent, verb, resource, subresource, code});
    this.#byUser.set(template.user, [...indexes, this.#templates.length]);
    return this.#templates.push(template) - 1;
  }
}

function hasOtherFields(write: WriteSeen): boolean {
  for (const field in write)
    if (write[field as keyof WriteSeen] !== undefined && !ENCODED_FIELDS.has(field)) return true;
  return false;
}

function isSame(a: WriteTemplate | undefined, b: WriteTemplate): boolean {
  return (
    a?.code === b.code &&
    a.verb === b.verb &&
    a.resource === b.resource &&
    a.subresource === b.subresource &&
    a.source === b.source &&
    a.agent === b.agent
  );
}
