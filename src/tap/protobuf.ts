import protobuf from 'protobufjs/minimal.js';
import type {BodyFacts} from '../kube/body-facts.js';
import type {FailureStatus, LeaseFacts, WatchEvent} from './facts.js';

const MAGIC = Buffer.from('k8s\0');
/** The wire type of strings and nested messages. A tag holds the field number, then three bits of wire type. */
const LENGTH_DELIMITED = 2;
const VARINT = 0;

/** Field numbers, from apimachinery's generated.proto files. Every built-in kind has its metadata in field 1. */
const ENVELOPE = {type: 1, object: 2};
const TYPE = {apiVersion: 1, kind: 2};
const OBJECT = {metadata: 1};
const METADATA = {
  name: 1,
  generateName: 2,
  namespace: 3,
  uid: 5,
  resourceVersion: 6,
  deletionTimestamp: 9,
  owners: 13,
  finalizers: 14,
};
const OWNER = {uid: 4};
const STATUS = {status: 2, message: 3, reason: 4, details: 5, code: 6};
const DETAILS = {name: 1, group: 2, kind: 3, causes: 4};
const CAUSE = {field: 3};
const EVICTION = {deleteOptions: 2};
const DELETE_OPTIONS = {preconditions: 2, dryRun: 5};
const PRECONDITIONS = {resourceVersion: 2};
const WATCH_EVENT = {type: 1, object: 2};
const RAW_EXTENSION = {raw: 1};
const LEASE = {spec: 2};
const LEASE_SPEC = {holder: 1, renewTime: 4};

/** The strings and nested messages of one protobuf message. Reading stops at the first malformed field. */
class Message {
  readonly #fields: Array<[number, Buffer]> = [];

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    const reader = protobuf.Reader.create(bytes);
    try {
      while (reader.pos < reader.len) {
        const tag = reader.tag();
        if (tag % 8 === LENGTH_DELIMITED) this.#fields.push([tag >>> 3, reader.bytes() as Buffer]);
        else reader.skipType(tag % 8);
      }
    } catch {
      // Whether the body is valid is for the API server to say.
    }
  }

  all(field: number): Buffer[] {
    return this.#fields.filter(([number]) => number === field).map(([, bytes]) => bytes);
  }

  has(field: number): boolean {
    return this.all(field).length > 0;
  }

  /** Kubernetes writes unset strings as empty ones. */
  text(field: number): string | undefined {
    return this.all(field).at(-1)?.toString() || undefined;
  }

  message(field: number): Message {
    return new Message(this.all(field).at(-1));
  }

  messages(field: number): Message[] {
    return this.all(field).map((bytes) => new Message(bytes));
  }
}

export function isProtobuf(body: Buffer): boolean {
  return body.subarray(0, MAGIC.length).equals(MAGIC);
}

/** Reads an object or a Status. */
export function factsOfProtobuf(body: Buffer): BodyFacts {
  const {kind, object} = unwrap(body);
  if (kind === 'Status') return {status: statusOf(object)};
  const metadata = object.message(OBJECT.metadata);
  const owners = ownersOf(metadata);
  return {
    name: metadata.text(METADATA.name),
    generateName: metadata.text(METADATA.generateName),
    uid: metadata.text(METADATA.uid),
    version: metadata.text(METADATA.resourceVersion),
    owners: owners.length > 0 ? owners : undefined,
    released: metadata.has(METADATA.deletionTimestamp) && !metadata.has(METADATA.finalizers),
  };
}

/** Reads DeleteOptions, or an Eviction that contains them. */
export function factsOfProtobufDelete(body: Buffer): BodyFacts {
  const {kind, object} = unwrap(body);
  const options = kind === 'Eviction' ? object.message(EVICTION.deleteOptions) : object;
  return {
    version: options.message(DELETE_OPTIONS.preconditions).text(PRECONDITIONS.resourceVersion),
    dryRun: options.has(DELETE_OPTIONS.dryRun),
  };
}

/** Reads one frame of a watch, without its length prefix. */
export function eventOfProtobuf(frame: Buffer): WatchEvent {
  const event = new Message(frame);
  const type = event.text(WATCH_EVENT.type);
  const [raw] = event.message(WATCH_EVENT.object).all(RAW_EXTENSION.raw);
  if (raw === undefined || type === 'ERROR') return {type};
  const metadata = unwrap(raw).object.message(OBJECT.metadata);
  return {
    type,
    namespace: metadata.text(METADATA.namespace),
    name: metadata.text(METADATA.name),
    uid: metadata.text(METADATA.uid),
    version: metadata.text(METADATA.resourceVersion),
    owners: ownersOf(metadata),
  };
}

/** A watch's ERROR event, without a length prefix. */
export function protobufErrorEvent({apiVersion, kind, status, message, reason = '', code}: FailureStatus): Buffer {
  const envelope = encode([
    [
      ENVELOPE.type,
      encode([
        [TYPE.apiVersion, apiVersion],
        [TYPE.kind, kind],
      ]),
    ],
    [
      ENVELOPE.object,
      encode([
        [STATUS.status, status],
        [STATUS.message, message],
        [STATUS.reason, reason],
        [STATUS.code, code],
      ]),
    ],
  ]);
  return encode([
    [WATCH_EVENT.type, 'ERROR'],
    [WATCH_EVENT.object, encode([[RAW_EXTENSION.raw, Buffer.concat([MAGIC, envelope])]])],
  ]);
}

function encode(fields: Array<[number, Buffer | string | number]>): Buffer {
  const writer = protobuf.Writer.create();
  for (const [field, value] of fields) {
    if (typeof value === 'number') writer.uint32(field * 8 + VARINT).int32(value);
    else writer.uint32(field * 8 + LENGTH_DELIMITED).bytes(Buffer.from(value));
  }
  return Buffer.from(writer.finish());
}

export function leaseFactsOfProtobuf(body: Buffer): LeaseFacts {
  const {kind, object} = unwrap(body);
  if (kind !== 'Lease') return {};
  const spec = object.message(LEASE.spec);
  return {holder: spec.text(LEASE_SPEC.holder), renewed: spec.all(LEASE_SPEC.renewTime).at(-1)?.toString('hex')};
}

function ownersOf(metadata: Message): string[] {
  return metadata.messages(METADATA.owners).flatMap((owner) => owner.text(OWNER.uid) ?? []);
}

function unwrap(body: Buffer): {kind?: string; object: Message} {
  const envelope = new Message(body.subarray(MAGIC.length));
  return {kind: envelope.message(ENVELOPE.type).text(TYPE.kind), object: envelope.message(ENVELOPE.object)};
}

function statusOf(status: Message): BodyFacts['status'] {
  const details = status.message(STATUS.details);
  return {
    reason: status.text(STATUS.reason),
    message: status.text(STATUS.message),
    details: {
      name: details.text(DETAILS.name),
      group: details.text(DETAILS.group),
      kind: details.text(DETAILS.kind),
      causes: details.messages(DETAILS.causes).map((cause) => ({field: cause.text(CAUSE.field)})),
    },
  };
}
