import {once} from 'node:events';
import {readFile} from 'node:fs/promises';
import type {IncomingMessage, ServerResponse} from 'node:http';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import type {Duplex} from 'node:stream';
import type {Certificate} from '../kube/certificate.js';
import {answerOverSpdy, SPDY_PROTOCOL} from './exec-spdy.js';
import {execStreams} from './exec-streams.js';
import {answerOverWebSocket, WEBSOCKET_PROTOCOLS} from './exec-websocket.js';
import type {ExecResponder} from './exec.js';

const ONLY_EXEC_AND_LOGS = "The sandbox's node runs no containers. It serves only exec and logs.";
const OLD_PROTOCOL = `The sandbox's node serves exec only over ${SPDY_PROTOCOL} or later. Use a newer client.`;

/**
 * Serves what the API server asks of a kubelet, until the signal aborts, and returns the port. `files` are the paths of
 * a certificate that both sides hold: every local user can reach loopback, but only the API server checks RBAC.
 */
export async function startKubelet(files: Certificate, execs: ExecResponder, signal: AbortSignal): Promise<number> {
  const [ca, cert, key] = await Promise.all([files.ca, files.cert, files.key].map((path) => readFile(path)));
  const server = createServer({ca, cert, key, requestCert: true}, answerRequest);
  server.on('upgrade', (request, socket, head) => answerUpgrade(execs, request, socket, head));

  // An HTTP server stops tracking a connection once it is upgraded, so they are tracked here to be closed.
  const sockets = new Set<Duplex>();
  server.on('connection', (socket: Duplex) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  signal.addEventListener('abort', () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Every container's log is empty. */
function answerRequest(request: IncomingMessage, response: ServerResponse): void {
  if (request.url?.startsWith('/containerLogs/')) response.writeHead(200, {'content-type': 'text/plain'}).end();
  else response.writeHead(400, {'content-type': 'text/plain'}).end(ONLY_EXEC_AND_LOGS);
}

function answerUpgrade(execs: ExecResponder, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  socket.on('error', () => socket.destroy());
  const {pathname, searchParams: query} = new URL(`https://127.0.0.1${request.url}`);
  const [, action, namespace, pod, container] = pathname.split('/');
  if (action !== 'exec' || !namespace || !pod) return refuse(socket, ONLY_EXEC_AND_LOGS);

  const isWebSocket = request.headers.upgrade?.toLowerCase() === 'websocket';
  const offered = String(request.headers[isWebSocket ? 'sec-websocket-protocol' : 'x-stream-protocol-version']);
  const served = isWebSocket ? WEBSOCKET_PROTOCOLS : [SPDY_PROTOCOL];
  if (!offered.split(',').some((protocol) => served.includes(protocol.trim()))) return refuse(socket, OLD_PROTOCOL);

  const streams = execStreams(query, execs.answer({namespace, pod, container, command: query.getAll('command')}));
  if (isWebSocket) answerOverWebSocket(request, socket, head, streams);
  else answerOverSpdy(socket, head, streams);
}

function refuse(socket: Duplex, message: string): void {
  const headers = `Connection: close\r\nContent-Type: text/plain\r\nContent-Length: ${Buffer.byteLength(message)}`;
  socket.resume().end(`HTTP/1.1 400 Bad Request\r\n${headers}\r\n\r\n${message}`);
}
