import type {Duplex, Writable} from 'node:stream';

// ws exports its frame reader and writer, and @types/ws leaves them out.
declare module 'ws' {
  export class Receiver extends Writable {
    constructor(options?: {isServer?: boolean});
  }

  export class Sender {
    constructor(socket: Duplex);
    send(data: Buffer, options: {binary: boolean; fin: boolean}): void;
    ping(data: Buffer, mask: boolean): void;
    pong(data: Buffer, mask: boolean): void;
    close(code: number | undefined, reason: Buffer, mask: boolean): void;
  }
}
