import type {IncomingMessage} from 'node:http';
import type {Duplex} from 'node:stream';
import {WebSocketServer} from 'ws';
import type {ExecStreams} from './exec-streams.js';

/** Version 5 only adds a way for the client to close stdin, which nothing reads here. */
export const WEBSOCKET_PROTOCOLS = ['v5.channel.k8s.io', 'v4.channel.k8s.io'];

/** The first byte of a message. The exit status goes last, since clients stop reading at it. */
const CHANNELS = [
  ['stdout', 1],
  ['stderr', 2],
  ['error', 3],
] as const;
const NORMAL_CLOSURE = 1000;

const upgrader = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  handleProtocols: (offered) => WEBSOCKET_PROTOCOLS.find((protocol) => offered.has(protocol)) ?? false,
});

export function answerOverWebSocket(
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  streams: ExecStreams,
): void {
  upgrader.handleUpgrade(request, socket, head, (client) => {
    client.on('error', () => client.terminate());
    const send = (channel: number, text: string): void =>
      client.send(Buffer.concat([Buffer.of(channel), Buffer.from(text)]));
    const wanted = CHANNELS.filter(([name]) => streams.has(name));
    // As from a kubelet, an empty message says that the command has started.
    send(wanted[0]![1], '');
    for (const [name, channel] of wanted) {
      const text = streams.get(name);
      if (text) send(channel, text);
    }
    client.close(NORMAL_CLOSURE);
  });
}
