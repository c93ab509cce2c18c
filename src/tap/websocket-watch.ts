import type {Duplex} from 'node:stream';
import {Receiver, Sender} from 'ws';
import {isEventVisible, type IsVisible} from './hide-objects.js';
import type {OpenGate} from './stream-faults.js';
import {messageFormat} from './watch-event.js';

/** The code that ws reports for a close frame that has none. It must not be sent. */
const NO_CODE = 1005;
const NORMAL_CLOSURE = 1000;

/**
 * Relays a watch whose handshake is over. The client's frames go on as they are, so it is the server that answers a
 * ping or a close. The server's events go through the gate, and its close waits behind them. Pings and pongs never
 * wait: a late watch is still a live connection.
 */
export function relayWatch(client: Duplex, server: Duplex, openGate: OpenGate, isVisible?: IsVisible): void {
  const gate = openGate(messageFormat());
  const [fromServer, fromClient] = [new Receiver(), new Receiver({isServer: true})];
  const toClient = new Sender(client);
  /** The server sends all the events of a watch as text, or all as binary. */
  let binary = false;
  /** Absent if the connection broke without a close frame, and then the client gets none either. */
  let closing: {code: number; reason: Buffer} | undefined;
  let clientIsLeaving = false;

  function close(): void {
    if (gate.hasExpired) closing = {code: NORMAL_CLOSURE, reason: Buffer.alloc(0)};
    gate.destroy();
    if (closing && client.writable) {
      toClient.close(closing.code === NO_CODE ? undefined : closing.code, closing.reason, false);
    }
    client.end(() => client.destroy());
  }

  function abort(): void {
    for (const stream of [gate, client, server]) stream.destroy();
  }

  function onServerDone(): void {
    if (clientIsLeaving) close();
    else gate.end();
  }

  fromServer
    .on('message', (message: Buffer, isBinary: boolean) => {
      binary = isBinary;
      try {
        if (isVisible && !isEventVisible(message, isVisible)) return;
      } catch {
        return abort();
      }
      if (!gate.write(message)) server.pause();
    })
    .on('ping', (data: Buffer) => toClient.ping(data, false))
    .on('pong', (data: Buffer) => toClient.pong(data, false))
    .on('conclude', (code: number, reason: Buffer) => (closing = {code, reason}))
    .on('finish', onServerDone)
    .on('error', abort);
  gate
    .on('data', (message: Buffer) => {
      toClient.send(message, {binary, fin: true});
      if (client.writableNeedDrain) gate.pause();
    })
    .on('drain', () => server.resume())
    .on('end', close);
  fromClient
    .on('conclude', () => {
      clientIsLeaving = true;
      if (fromServer.writableFinished) close();
    })
    .on('error', abort);

  // Not piped, since a Receiver ends itself at a close frame, and a write after that is an error.
  const feed = (receiver: Receiver, chunk: Buffer): void => void (receiver.writable && receiver.write(chunk));
  server
    .on('data', (chunk: Buffer) => feed(fromServer, chunk))
    .on('error', () => server.destroy())
    .on('close', () => fromServer.end());
  client
    .on('data', (chunk: Buffer) => {
      // A copy, since a Receiver unmasks in place.
      feed(fromClient, Buffer.from(chunk));
      if (server.writable) server.write(chunk);
    })
    .on('drain', () => gate.resume())
    .on('end', () => client.end(abort))
    .on('close', abort);
}
