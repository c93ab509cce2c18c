import {once} from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import {connect, createServer, type AddressInfo, type Server, type Socket} from 'node:net';
import {pipeline, type Duplex} from 'node:stream';
import type {Certificate} from '../../src/kube/certificate.js';

export const PROXY_LOGIN = 'me:p@ss/word';
export const PATH_PREFIX = '/clusters/one';

/** Several ways in to one API server, each of which notes that it was taken. Whatever a client names, they lead there. */
export async function openRoutes(apiServer: {port: number; ca: string}, own: Certificate) {
  const taken = new Set<string>();
  const sockets = new Set<Socket>();
  const servers: Server[] = [];
  const listen = async (server: Server) => {
    servers.push(server.on('connection', (socket) => sockets.add(socket.on('error', () => {}))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  };
  const pass = (route: string, socket: Duplex) => {
    taken.add(route);
    pipeline(socket, connect(apiServer.port, '127.0.0.1'), socket, () => {});
  };
  const relay = (route: string) => createServer((socket) => pass(route, socket));
  const proxy = (route: string, server: http.Server, login?: string) =>
    server.on('connect', ({headers}, socket) => {
      const allowed = login === undefined || headers['proxy-authorization'] === `Basic ${btoa(login)}`;
      if (!allowed) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pass(route, socket);
    });
  const socks = createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', () => {
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        pass('socks', socket);
      });
    }),
  );
  const gateway = https.createServer(own, (request, response) => {
    const {method, headers, url = ''} = request;
    if (!url.startsWith(`${PATH_PREFIX}/`)) return void response.writeHead(404).end();
    taken.add('gateway');
    const target = {...apiServer, host: '127.0.0.1', method, headers, path: url.slice(PATH_PREFIX.length)};
    const forwarded = https.request({...target, agent: false}, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode!, reply.headers), () => {}),
    );
    pipeline(request, forwarded, () => {});
  });

  return {
    taken,
    ports: {
      main: await listen(relay('main')),
      other: await listen(relay('other')),
      gateway: await listen(gateway),
      proxy: await listen(proxy('proxy', http.createServer())),
      loginProxy: await listen(proxy('loginProxy', http.createServer(), PROXY_LOGIN)),
      tlsProxy: await listen(proxy('tlsProxy', https.createServer(own))),
      socks: await listen(socks),
    },
    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

export type Ports = Awaited<ReturnType<typeof openRoutes>>['ports'];
