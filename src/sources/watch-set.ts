import type {Cluster, ResourceType} from '../kube/cluster.js';
import {follow, type Following, type FollowOptions} from '../kube/follow.js';
import type {Gaps, Outage} from './gaps.js';

interface Followed {
  resource: string;
  following: Following;
}

/** A run's watches on objects. Their gaps and outages are reported to `gaps`. */
export class WatchSet {
  readonly #all: Followed[] = [];

  constructor(private readonly gaps: Gaps) {}

  async add(cluster: Cluster, type: ResourceType, options: Omit<FollowOptions, 'onResumed'>): Promise<void> {
    const {resource} = type;
    const following = await follow(cluster, type, {
      ...options,
      onGap: (lapse) => {
        this.gaps.take({type: 'gap', resource, ...lapse}, Date.now());
        options.onGap?.(lapse);
      },
      onResumed: (since) => this.gaps.resumed(resource, since, Date.now()),
    });
    this.#all.push({resource, following});
  }

  /** The watches that affect the verdict. */
  relevant(): Followed[] {
    return this.#all.filter(({resource}) => this.gaps.matters(resource));
  }

  /** A watch that affects the verdict and is known to be down. */
  outage(): Outage | undefined {
    return outagesOf(this.relevant())[0];
  }

  /** Brings every watch up to date, and returns those that could not be. */
  async confirm(): Promise<Outage[]> {
    const outages = this.#all.map(async ({resource, following}) => {
      const lapse = await following.confirm();
      return lapse ? [{resource, ...lapse}] : [];
    });
    return (await Promise.all(outages)).flat();
  }

  /** Records the watches that are down, and those that `confirm` last returned. */
  close(unconfirmed: Outage[] = []): void {
    const others = this.#all.filter(({resource}) => !unconfirmed.some((each) => each.resource === resource));
    this.gaps.close([...unconfirmed, ...outagesOf(others)], Date.now());
  }
}

function outagesOf(watches: Followed[]): Outage[] {
  return watches.flatMap(({resource, following}) => {
    const lapse = following.outage();
    return lapse ? [{resource, ...lapse}] : [];
  });
}
