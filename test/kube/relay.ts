import {once} from 'node:events';
import {connect, createServer, type AddressInfo, type Socket} from 'node:net';
import {onTestFinished} from 'vitest';

/** A loopback TCP relay in front of `server`, which a test can cut or freeze. A concurrent test passes its own hook. */
export async function relayTo(server: string, onFinished = onTestFinished) {
  const {hostname, port} = new URL(server);
  const sockets = new Set<Socket>();
  let open = true;
  let connections = 0;
  const listener = createServer((client) => {
    if (!open) return void client.destroy();
    connections++;
    const upstream = connect(Number(port), hostname);
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => {
        sockets.delete(socket);
        client.destroy();
        upstream.destroy();
      });
    }
    client.pipe(upstream).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');

  const cut = () => {
    open = false;
    for (const socket of sockets) socket.destroy();
  };
  onFinished(() => {
    cut();
    listener.close();
  });
  return {
    server: `https://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    connections: () => connections,
    cut,
    restore: () => void (open = true),
    /** Present connections stay open and carry nothing more. */
    freeze: () => sockets.forEach((socket) => socket.unpipe()),
  };
}
