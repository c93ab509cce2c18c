import type {Clock} from '../../../process/clock.js';

/** What every namespace is given, on any cluster that runs the controllers for it. */
const USUAL = ['configmaps kube-root-ca.crt', 'serviceaccounts default'];
const ARRIVAL_MS = 5000;
const POLL_MS = 10;

/** What the cluster puts in any new namespace. It is not the controller's output. */
export class NamespaceDefaults {
  readonly #known = new Set(USUAL);
  /** Those that this cluster has been seen to create. */
  readonly #due = new Set<string>();
  /** What has arrived in each namespace that is being waited for. */
  readonly #arrived = new Map<string, Set<string>>();

  constructor(private readonly clock: Clock) {}

  has(resource: string, name: string | undefined): boolean {
    return name !== undefined && this.#known.has(keyOf(resource, name));
  }

  /** Notes an object that an empty namespace received. */
  learn(resource: string, name: string): void {
    this.#known.add(keyOf(resource, name));
    this.#due.add(keyOf(resource, name));
  }

  /** Takes every object that the watch shows, whether or not it is a trial's. */
  saw(resource: string, name: string, namespace = ''): void {
    const key = keyOf(resource, name);
    if (!this.#known.has(key)) return;
    this.#due.add(key);
    this.#arrived.get(namespace)?.add(key);
  }

  /**
   * Creates a namespace, and waits until it has received these objects. A target made sooner races with them, and one
   * that depends on them, as a quota that counts ConfigMaps does, would end in a state that differs by chance.
   */
  async createNamespace(namespace: string, create: () => Promise<unknown>): Promise<void> {
    const arrived = new Set<string>();
    const missing = (): string[] => [...this.#due].filter((key) => !arrived.has(key));
    this.#arrived.set(namespace, arrived);
    try {
      await create();
      for (const deadline = this.clock.now() + ARRIVAL_MS; missing().length > 0 && this.clock.now() < deadline;)
        await this.clock.sleep(POLL_MS);
      // Whatever created these has stopped, so the next namespace needn't wait for them.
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
