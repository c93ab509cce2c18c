import {once} from 'node:events';
import {createServer, type AddressInfo} from 'node:net';

export interface Ports {
  apiServer: number;
  etcd: number;
  etcdPeer: number;
}

/** Distinct loopback ports that were free a moment ago. */
export async function freePorts(): Promise<Ports> {
  const servers = [createServer(), createServer(), createServer()];
  try {
    await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    const port = (index: number) => (servers[index]!.address() as AddressInfo).port;
    return {apiServer: port(0), etcd: port(1), etcdPeer: port(2)};
  } finally {
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  }
}
