import {Recent} from '../../model/recent.js';
import type {Write} from '../../model/write.js';

/** Whoever made a request. The same client is always the same object. */
export interface Client {
  key: string;
  name: string;
  user?: string;
  agent?: string;
  /** The field manager that its writes get by default. */
  manager?: string;
  /** Behind the tap, so that every write of its own is in the history. */
  tapped: boolean;
  writes: number;
  rejected: number;
}

const CLIENTS_KEPT = 2000;
const KEYS_KEPT = 100;
/** client-go's default, with the name of the single controller that kube-controller-manager adds. */
const GO_AGENT = /^([^/]+)\/\S+ \(.*\) kubernetes\/[^/]+(?:\/(?:.*:)?(.+))?$/;

/**
 * Identifies clients by user and User-Agent. The tap doesn't know the user, so it is taken from the audit log's record
 * of the same request.
 */
export class Clients {
  readonly #known = new Recent<Client>(CLIENTS_KEPT);
  /** By User-Agent. A key is long, and hashing it afresh for each write is slow. */
  readonly #keys = new Recent<{viaTap: string; byUser: Recent<string>}>(KEYS_KEPT);
  #tapUser?: string;

  of({source, user, agent}: Write): Client {
    const {viaTap, byUser} = this.#keys.obtain(String(agent), () => ({
      viaTap: `tap|${agent}`,
      byUser: new Recent(KEYS_KEPT),
    }));
    const tapped = (this.#tapUser ?? user) === user || source !== 'audit' ? this.#known.get(viaTap) : undefined;
    const key = tapped || source === 'tap' ? viaTap : byUser.obtain(String(user), () => `${user}|${agent}`);
    return this.#known.obtain(key, () => ({
      ...namesOf(user, agent),
      // A log or an Event gives a controller's name, which may have slashes, and not a User-Agent.
      ...((source === 'logs' || source === 'events') && agent && {name: agent}),
      key,
      tapped: source === 'tap',
      writes: 0,
      rejected: 0,
    }));
  }

  /** Called with the audit log's record of a request that the tap saw too. */
  identify(write: Write): void {
    this.#tapUser = write.user;
    this.of(write).user = write.user;
  }

  busiest(most: number): Client[] {
    return this.#known
      .values()
      .filter(({writes}) => writes > 0)
      .sort((a, b) => b.writes - a.writes)
      .slice(0, most);
  }
}

function namesOf(
  user: string | undefined,
  agent: string | undefined,
): Pick<Client, 'name' | 'user' | 'agent' | 'manager'> {
  const manager = agent?.split('/', 1)[0];
  const program = GO_AGENT.exec(agent ?? '')?.[2] ?? manager;
  const account = user?.replace(/^system:serviceaccount:[^:]+:/, '');
  const both = program && account && account !== program;
  return {name: both ? `${program} (${account})` : program || account || 'a controller', user, agent, manager};
}
