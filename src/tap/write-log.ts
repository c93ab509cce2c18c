import {keyOf} from '../model/address.js';
import {textOf} from '../kube/body-facts.js';
import {finishedWrite, sendsDeleteOptions, type OnWrite} from '../kube/finished-write.js';
import {Recent} from '../model/recent.js';
import {factsOfPayload, type Payload} from './body.js';
import type {WriteRoute} from './route.js';

export interface Reply extends Payload {
  code: number;
  /** When its last byte arrived. */
  at: number;
}

const REMEMBERED_OBJECTS = 20_000;

/** Turns each request and its reply into a Write. */
export class WriteLog {
  readonly #onWrite: OnWrite;
  /** The version in the last reply for each object. A patch that gets it back again changed nothing. */
  readonly #versions = new Recent<string>(REMEMBERED_OBJECTS);

  constructor(onWrite: OnWrite) {
    this.#onWrite = onWrite;
  }

  /** Call just before the request is forwarded, and call the result once the reply has been passed on. */
  begin(route: WriteRoute, request: Payload): (reply: Reply) => void {
    const startedAt = Date.now();
    // Read now: by the time of the reply, an overlapping write may have reported the version that this one made.
    const knownVersion = this.#versions.get(keyOf(route));
    return (reply) => {
      const sent = factsOfPayload(request, sendsDeleteOptions(route) ? 'delete-options' : 'object');
      if (sent.dryRun) return;
      const head = {
        source: 'tap' as const,
        id: textOf(reply.headers['audit-id']),
        startedAt,
        user: textOf(request.headers['impersonate-user']),
        agent: textOf(request.headers['user-agent']),
        ...route,
        code: reply.code,
      };
      const write = finishedWrite(head, sent, factsOfPayload(reply), knownVersion);
      if (write.storedVersion !== undefined) this.#versions.set(keyOf(write), write.storedVersion);
      this.#onWrite(write, reply.at);
    };
  }
}
