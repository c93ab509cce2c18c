import type {Duplex} from 'node:stream';
import {constants, deflateRawSync} from 'node:zlib';
import type {ExecStreams} from './exec-streams.js';

export const SPDY_PROTOCOL = 'v4.channel.k8s.io';

const HEADER_BYTES = 8;
/** The first four bytes of a control frame: the control bit, version 3 and the type. */
const SYN_STREAM = 0x8003_0001;
const SYN_REPLY = 0x8003_0002;
const PING = 0x8003_0006;
const FLAG_FIN = 1;
const MAX_DATA_BYTES = 32 * 1024;

/** The header blocks of a connection are one zlib stream. This starts one that uses no dictionary. */
const ZLIB_START = Buffer.from([0x78, 0x01]);
const NO_HEADERS = deflateRawSync(Buffer.alloc(4), {finishFlush: constants.Z_SYNC_FLUSH});

/**
 * Answers an exec with a minimal SPDY/3.1, for which Node has no maintained library. The client is always client-go, in
 * the API server if nowhere else. It opens its streams in a fixed order, so their compressed headers needn't be read,
 * and it has no flow control. It hangs up when it has read everything.
 */
export function answerOverSpdy(socket: Duplex, head: Buffer, streams: ExecStreams): void {
  socket.write(
    'HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: SPDY/3.1\r\n' +
      `X-Stream-Protocol-Version: ${SPDY_PROTOCOL}\r\n\r\n`,
  );
  const opened: number[] = [];
  readFrames(socket, head, (kind, body) => {
    if (kind === PING) socket.write(frame(PING, 0, body));
    if (kind !== SYN_STREAM || body.length < 4) return;
    const id = body.subarray(0, 4);
    socket.write(frame(SYN_REPLY, 0, Buffer.concat([id, ...(opened.length === 0 ? [ZLIB_START] : []), NO_HEADERS])));
    opened.push(id.readUInt32BE());
    if (opened.length !== streams.size) return;
    for (const [index, text] of [...streams.values()].entries()) sendAndClose(socket, opened[index]!, text);
  });
  socket.on('end', () => socket.end());
}

function readFrames(socket: Duplex, head: Buffer, onFrame: (kind: number, body: Buffer) => void): void {
  let unread = Buffer.alloc(0);
  const take = (chunk: Buffer): void => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + unread.readUIntBE(5, 3);
      if (unread.length < end) return;
      onFrame(unread.readUInt32BE(), unread.subarray(HEADER_BYTES, end));
      unread = unread.subarray(end);
    }
  };
  take(head);
  socket.on('data', take);
}

function sendAndClose(socket: Duplex, stream: number, text: string): void {
  const data = Buffer.from(text);
  for (let start = 0; start < data.length; start += MAX_DATA_BYTES) {
    socket.write(frame(stream, 0, data.subarray(start, start + MAX_DATA_BYTES)));
  }
  socket.write(frame(stream, FLAG_FIN, Buffer.alloc(0)));
}

/** `kind` is that of a control frame, or the stream of a data frame. */
function frame(kind: number, flags: number, body: Buffer): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(kind);
  header.writeUInt8(flags, 4);
  header.writeUIntBE(body.length, 5, 3);
  return Buffer.concat([header, body]);
}
