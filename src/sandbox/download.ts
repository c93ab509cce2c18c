import {createHash} from 'node:crypto';
import {createWriteStream} from 'node:fs';
import {pipeline} from 'node:stream/promises';
import type {Response} from 'undici';
import {messageOf} from '../model/user-error.js';
import type {Machine} from './installer.js';

const TEXT_TIMEOUT_MS = 30_000;
const PROGRESS_BYTES = 10e6;

interface Download {
  /** What to call it on the screen. */
  what: string;
  url: URL;
  algorithm: 'SHA-256' | 'SHA-512';
  checksum: string;
}

export async function fetchText(url: URL, {env, signal}: Machine): Promise<string> {
  const timeout = AbortSignal.timeout(TEXT_TIMEOUT_MS);
  return (await get(url, env, signal ? AbortSignal.any([signal, timeout]) : timeout)).text();
}

/** Throws unless the file matches its checksum. */
export async function download(
  {what, url, algorithm, checksum}: Download,
  file: string,
  {env, progress, signal}: Machine,
): Promise<void> {
  const {body, headers} = await get(url, env, signal);
  const length = Number(headers.get('content-length'));
  const total = length > 0 ? ` of ${Math.ceil(length / 1e6)}` : '';
  const hash = createHash(algorithm);
  await pipeline(async function* () {
    let [bytes, shownAt] = [0, -Infinity];
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
      if (bytes - shownAt < PROGRESS_BYTES) continue;
      shownAt = bytes;
      progress(`Downloading ${what} (first run only): ${Math.floor(bytes / 1e6)}${total} MB`);
    }
  }, createWriteStream(file));
  if (hash.digest('hex') !== checksum.toLowerCase())
    throw new Error(`${shown(url)} does not match its ${algorithm} checksum, so it was discarded`);
}

/** Without the query, where a mirror may take a token. */
export function shown(url: URL): string {
  return url.origin + url.pathname;
}

async function get(url: URL, env: NodeJS.ProcessEnv, signal: AbortSignal | undefined): Promise<Response> {
  if (url.username || url.password) throw new Error(`${shown(url)}: credentials in a URL are not supported`);
  // Most runs download nothing, and the client is large.
  const {webFetch} = await import('../kube/web-fetch.js');
  const response = await webFetch(url, {signal}, env).catch((error: unknown) => {
    throw new Error(`can't reach ${shown(url)} (${messageOf(error)})`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${shown(url)} answered ${response.status}`);
}
