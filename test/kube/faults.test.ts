import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {discover} from '../../src/kube/discovery.js';
import {follow} from '../../src/kube/follow.js';
import {fakeServer} from './fake-server.js';

const json = JSON.stringify;
const until = (check: () => void) => vi.waitFor(check, {timeout: 20_000, interval: 10});

describe('request', () => {
  test('gives up on a silent server, before or during the body', async () => {
    const {cluster} = await fakeServer((response, url) => url.pathname === '/half' && response.write('{'), {
      requestTimeoutMs: 100,
    });
    await expect(cluster.request('GET', '/none')).rejects.toThrow(/did not answer within 0.1s.*--request-timeout/);
    await expect(cluster.request('GET', '/half')).rejects.toThrow(/did not answer/);
  });

  test('stops with the reason of its signal', async () => {
    const stop = new AbortController();
    const {cluster} = await fakeServer(() => stop.abort(new Error('enough')));
    await expect(cluster.request('GET', '/', {signal: stop.signal})).rejects.toThrow('enough');
  });

  test('retries a 429 that has Retry-After, but not for ever', async () => {
    let refusals = 2;
    const {cluster, requests} = await fakeServer((response) =>
      refusals-- > 0 ? response.writeHead(429, {'retry-after': '0'}).end('slow down') : response.end('{"ok":true}'),
    );
    expect(await cluster.request('POST', '/', {body: {}})).toEqual({ok: true});
    refusals = Infinity;
    await expect(cluster.request('GET', '/')).rejects.toMatchObject({code: 429});
    expect(requests).toHaveLength(3 + 6);
  });

  test('repeats a read, and never a write, when a kept socket dies', async () => {
    let drop = false;
    const {cluster, requests} = await fakeServer((response) => {
      if (drop) response.destroy();
      else response.end('{}');
      drop = !drop;
    });
    await cluster.request('GET', '/');
    expect(await cluster.request('GET', '/')).toEqual({});
    await expect(cluster.request('POST', '/', {body: {}})).rejects.toThrow(/connection was dropped/);
    expect(requests).toHaveLength(4);
  });

  test('sends no token over plain HTTP', async () => {
    const {cluster} = await fakeServer((response, _url, {headers}) => response.end(json(headers)), {token: 'hunter2'});
    expect(await cluster.request('GET', '/')).not.toHaveProperty('authorization');
  });

  test('says when the server is not Kubernetes', async () => {
    const {cluster} = await fakeServer((response) => response.writeHead(200, {'content-type': 'text/html'}).end('<p>'));
    await expect(discover(cluster)).rejects.toThrow(/does not answer like a Kubernetes API server/);
  });
});

describe('follow', () => {
  const type = {resource: 'pods', plural: 'pods', apiVersion: 'v1', kind: 'Pod', namespaced: true, verbs: []};
  const pod = (name: string, resourceVersion: string) => ({metadata: {name, uid: name, resourceVersion}});
  const page = (resourceVersion: string, items: unknown[], next?: string) =>
    json({metadata: {resourceVersion, continue: next}, items});
  const line = (event: string, object: unknown) => `${json({type: event, object})}\n`;

  const asksVersion = (url: URL) => url.searchParams.get('limit') === '1';

  /** Answers requests with the replies in turn, and holds the last open. */
  async function followScript(replies: (string | number)[], onEvent = (_event: string) => {}) {
    const {cluster, requests} = await fakeServer((response, url) => {
      if (asksVersion(url)) return void response.end(page('99', []));
      const reply = replies.shift();
      if (typeof reply === 'number') response.writeHead(reply).end();
      else if (replies.length > 0) response.end(reply);
      else response.write(reply ?? '\n');
    });
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const seen: string[] = [];
    const following = await follow(cluster, type, {
      signal: stop.signal,
      onEvent(event, {metadata}) {
        seen.push(`${event} ${metadata.name}`);
        onEvent(event);
      },
      onGap: ({reason}) => seen.push(`gap: ${reason}`),
    });
    const versions = () =>
      requests.filter((url) => !asksVersion(url)).map((url) => url.searchParams.get('resourceVersion') ?? 'list');
    return {following, seen, versions, stop};
  }

  test('resumes from a bookmark, and from before a half-sent event', async () => {
    const added = line('ADDED', pod('a', '8'));
    const {seen, versions} = await followScript([
      page('1', []),
      line('BOOKMARK', {metadata: {resourceVersion: '7'}}) + added.slice(0, 20),
      503,
      added,
    ]);
    await until(() => expect(seen).toEqual(['added a']));
    expect(versions()).toEqual(['list', '1', '7', '7']);
  });

  test.each([
    ['{"type":"ADD\n', 'the watch sent an unreadable event'],
    [line('ADDED', {}), 'the watch sent an unreadable event'],
    [line('ERROR', {code: 504, message: 'Timeout: Too large resource version: 1'}), 'the server went back in time'],
  ])('relists after %j, and trusts nothing behind it', async (fault, reason) => {
    const {seen, versions} = await followScript([
      page('1', [pod('same', '1')]),
      fault + line('ADDED', pod('behind', '3')),
      500,
      page('5', [pod('same', '1'), pod('new', '2')]),
      '\n',
    ]);
    await until(() => expect(versions()).toEqual(['list', '1', 'list', 'list', '5']));
    expect(seen).toEqual(['listed same', `gap: ${reason}`, 'added new']);
  });

  test('reports what may have come and gone before a CRD went, once it is back', async () => {
    const gaps: number[] = [];
    let [lists, goneAt] = [0, Infinity];
    const {cluster} = await fakeServer((response, url) => {
      if (!url.searchParams.has('watch'))
        return ++lists === 2 ? response.writeHead(404).end() : response.end(page('1', []));
      if (lists === 1) goneAt = Date.now();
      return lists === 1 ? response.end() : response.write('\n');
    });
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    await follow(cluster, type, {signal: stop.signal, onEvent() {}, onGap: ({since}) => gaps.push(since)});
    await until(() => expect(gaps).toHaveLength(1));
    expect(gaps[0]).toBeLessThanOrEqual(goneAt);
  });

  test('starts again when the list expires between pages', async () => {
    const {seen} = await followScript([page('1', [pod('old', '1')], 'more'), 410, page('2', [pod('a', '2')]), '\n']);
    expect(seen).toEqual(['listed a']);
  });

  test('passes on what onEvent throws, from the list and from the watch', async () => {
    const fail = () => {
      throw new Error('bug');
    };
    await expect(followScript([page('1', [pod('a', '1')]), '\n'], fail)).rejects.toThrow('bug');
    const {following} = await followScript([page('1', []), '\n', line('ADDED', pod('a', '2'))], fail);
    await expect(following.done).rejects.toThrow('bug');
  });

  test('delivers 20,000 events of 3 KB in order, and ends on abort', async () => {
    const names = Array.from({length: 20_000}, (_, index) => String(index));
    const flood = names.map((name) => line('ADDED', {...pod(name, name), data: 'x'.repeat(3000)})).join('');
    const {seen, following, stop} = await followScript([page('0', []), flood]);
    await until(() => expect(seen.length).toBe(names.length));
    expect(seen).toEqual(names.map((name) => `added ${name}`));
    stop.abort();
    await following.done;
  });
});
