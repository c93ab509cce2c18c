import {setTimeout as sleep} from 'node:timers/promises';

/** What every namespace is given, on any cluster that runs the controllers for it. */
const USUAL = ['configmaps kube-root-ca.crt', 'serviceaccounts default'];
const ARRIVAL_MS = 5000;
const POLL_MS = 10;

/** What the cluster puts in any new namespace. It is no controller's output. */
export class Ambient {
  readonly #known = new Set(USUAL);
  /** Those that this cluster has been seen to give. */
  readonly #due = new Set<string>();
  /** What has arrived in each namespace that is being waited for. */
  readonly #arrived = new Map<string, Set<string>>();

  has(resource: string, name: string | undefined): boolean {
    return name !== undefined && this.#known.has(keyOf(resource, name));
  }

  /** Notes an object that an empty namespace received. */
  learn(resource: string, name: string): void {
    this.#known.add(keyOf(resource, name));
    this.#due.add(keyOf(resource, name));
  }

  /** Takes every object that the watch shows, whoever's it is. */
  saw(resource: string, name: string, namespace = ''): void {
    const key = keyOf(resource, name);
    if (!this.#known.has(key)) return;
    this.#due.add(key);
    this.#arrived.get(namespace)?.add(key);
  }

  /**
   * Creates a namespace, and waits until it has received its share. A target made sooner races with that, and one that
   * depends on it, as a quota that counts ConfigMaps does, would end in a state that differs by chance.
   */
  async furnish(namespace: string, create: () => Promise<unknown>): Promise<void> {
    const arrived = new Set<string>();
    const missing = (): string[] => [...this.#due].filter((key) => !arrived.has(key));
    this.#arrived.set(namespace, arrived);
    try {
      await create();
      for (const deadline = Date.now() + ARRIVAL_MS; missing().length > 0 && Date.now() < deadline;)
        await sleep(POLL_MS);
      // Whatever gave these has stopped, so the next namespace needn't wait for them.
      for (const key of missing()) this.#due.delete(key);
    } finally {
      this.#arrived.delete(namespace);
    }
  }
}

/** Some clusters give each ServiceAccount a Secret with a generated name. */
function keyOf(resource: string, name: string): string {
  return `${resource} ${resource === 'secrets' ? name.replace(/-[a-z\d]{5}$/, '-') : name}`;
}
