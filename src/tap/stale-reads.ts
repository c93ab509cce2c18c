import type {IncomingMessage} from 'node:http';
import type {Cluster} from '../kube/cluster.js';
import {hasReached, isOlder} from '../kube/resource-version.js';
import {allowsAnyVersion, listUrl, versionIn, watchUrl} from './any-version.js';
import {plainJsonHeaders, type IsVisible} from './hide-objects.js';
import {initialEvents, olderList, type List, type OlderList, type OlderState} from './older-list.js';
import type {Route} from './route.js';
import type {StreamFaults} from './stream-faults.js';
import type {StreamHandling} from './stream-handling.js';
import {openUpstream, readAll, replyTo} from './upstream.js';

/** Longer than any fault lasts. A hold would not do, since it drops events. */
const UNTIL_ENDED_MS = 3_600_000;
const LIST_MS = 30_000;

/** What a watch needs to know of the list that it follows. */
type Served = Omit<OlderList, 'list'> & {resource: string; version: string};

/**
 * Plays an API server whose watch cache for one resource has fallen behind. Only reads that allow any version come from
 * that cache. The old objects, and the events since, are the real server's own.
 */
export class StaleReads {
  /** The resources that the controller has read in a way that allows any version. */
  readonly readAtAnyVersion = new Set<string>();
  #states: OlderState[] = [];
  /** Kept after the fault has ended, since a watch may be resumed before it has caught up. */
  #served: Array<Served & {selection: string}> = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly streams: Pick<StreamFaults, 'add'>,
  ) {}

  /** Serves these states, and no event of their resources, until the result is called. */
  begin(states: OlderState[]): () => void {
    [this.#states, this.#served] = [states, []];
    const resources = new Set(states.map(({resource}) => resource));
    const ends = [...resources].map((resource) => this.streams.add({resource, delayMs: UNTIL_ENDED_MS, held: false}));
    return () => {
      this.#states = [];
      for (const end of ends) end();
    };
  }

  /** Gives the handling of a request that stores nothing. It points a watch's URL at the version that it must start from. */
  async adapt(route: Route | undefined, request: IncomingMessage, handling: StreamHandling): Promise<StreamHandling> {
    const {method = 'GET', url = '/', headers} = request;
    // A table is for people to read, and fills no cache.
    if (!route || headers.accept?.includes('as=Table')) return handling;
    if (!allowsAnyVersion(route, method, url))
      return route.verb === 'watch' ? withoutSeen(handling, this.#listBefore(route, url)) : handling;
    this.readAtAnyVersion.add(route.resource);
    const older = await this.#list(route, request);
    if (!older) return handling;

    const {list: whole, ...facts} = older;
    const served = {...facts, resource: route.resource, version: whole.metadata.resourceVersion};
    this.#served = [{...served, selection: selectionOf(url)}, ...this.#served.filter(isNotFor(url))];
    const list = {...whole, items: whole.items.filter(({metadata}) => handling.isVisible?.(metadata) ?? true)};
    const {openGate} = handling;
    if (!openGate) return {...handling, list: Buffer.from(JSON.stringify(list))};
    request.url = watchUrl(url, served.version);
    return {
      ...withoutSeen(handling, served),
      openGate(format) {
        const gate = openGate(format);
        // A gate lets a streaming list through and notes its end, but takes any other event for one to delay.
        for (const event of initialEvents(list, route.listsFirst ?? false)) {
          if (route.listsFirst) gate.write(event);
          else gate.push(event);
        }
        return gate;
      },
    };
  }

  /** The older list that this watch follows, if it has yet to pass the point at which that was made. */
  #listBefore({resource}: Route, url: string): Served | undefined {
    const from = versionIn(url);
    if (url.includes('sendInitialEvents=true')) return undefined;
    const lists = this.#served.filter(
      (each) => each.resource === resource && hasReached(from, each.version) && isOlder(from, each.presentVersion),
    );
    return lists.find(({selection}) => selection === selectionOf(url)) ?? lists[0];
  }

  /** Undefined where the present must do, as when the server no longer has the old versions. */
  async #list({resource}: Route, request: IncomingMessage): Promise<OlderList | undefined> {
    const states = this.#states.filter((state) => state.resource === resource);
    if (states.length === 0) return undefined;
    const [present, ...lists] = await Promise.all(
      [undefined, ...states].map((state) => this.#read(request, state?.version).catch(() => undefined)),
    );
    const past = states.flatMap((state, index) => (lists[index] ? {state, list: lists[index]} : []));
    // The fault may have ended meanwhile.
    return (
      present &&
      olderList(
        present,
        past.filter(({state}) => this.#states.includes(state)),
      )
    );
  }

  async #read(request: IncomingMessage, version?: string): Promise<List | undefined> {
    const headers = plainJsonHeaders(request);
    const accept = String(headers.accept).replaceAll(/as=PartialObjectMetadata\b/g, '$&List');
    const url = listUrl(request.url ?? '/', version);
    const upstream = await openUpstream(this.cluster, request, {...headers, accept}, url);
    upstream.setTimeout(LIST_MS, () => upstream.destroy());
    const reply = await replyTo(upstream.end());
    const body = await readAll(reply);
    if (reply.statusCode !== 200) return undefined;
    const list = JSON.parse(body.toString()) as List;
    return {...list, items: Array.isArray(list.items) ? list.items : []};
  }
}

function withoutSeen(handling: StreamHandling, served: Served | undefined): StreamHandling {
  if (!served) return handling;
  const isVisible: IsVisible = (metadata) => served.isUnseen(metadata) && (handling.isVisible?.(metadata) ?? true);
  return {...handling, isVisible};
}

/** The same for a list and for the watch that follows it. */
function selectionOf(url: string): string {
  const {pathname, searchParams} = new URL(listUrl(url), 'https://localhost');
  return JSON.stringify([pathname, searchParams.get('labelSelector'), searchParams.get('fieldSelector')]);
}

function isNotFor(url: string): (served: {selection: string}) => boolean {
  return ({selection}) => selection !== selectionOf(url);
}
