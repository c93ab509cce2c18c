import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import type {Clock} from '../../../process/clock.js';
import type {Subject} from '../subject/subject.js';
import type {Attribution} from './attribution.js';
import type {Cleanup} from './cleanup.js';
import {CopyNaming, type Layout} from '../reach/copy-naming.js';
import {Copy} from './copy.js';
import type {TrialRecorder} from './trial-recorder.js';

interface CopiesDeps {
  run: string;
  cluster: Cluster;
  clock: Clock;
  subject: Subject;
  layout: Layout;
  /** The namespace of copies that have none of their own. */
  home: string;
  attribution: Attribution;
  recorder: TrialRecorder;
  cleanup: Pick<Cleanup, 'remove' | 'removeAtOnce'>;
}

/** The cluster as one target's trials use it: it makes their copies, and removes them. */
export class Copies {
  #isSerial = false;

  constructor(private readonly deps: CopiesDeps) {}

  get layout(): Layout {
    return this.deps.layout;
  }

  /** Whether copies would collide, so that each trial must be gone before the next begins. */
  get isSerial(): boolean {
    const {layout, subject} = this.deps;
    return this.#isSerial || (layout === 'renamed' && subject.isSingleton === true);
  }

  /** When the controller behind the tap last wrote anything but an Event or a Lease, for a trial or not. */
  get lastWriteAt(): number {
    return this.deps.recorder.lastWriteAt;
  }

  /** Whether the controller has created something that can't be traced to a trial. */
  get hasUnattributed(): boolean {
    return this.deps.recorder.unattributed.size > 0;
  }

  /** Every type that has been among this target's copies. */
  get types(): ResourceType[] {
    const {attribution, subject} = this.deps;
    return attribution.copies.filter((copy) => copy.subject === subject).flatMap((copy) => [...copy.types]);
  }

  makeSerial(): void {
    this.#isSerial = true;
  }

  /** It stores nothing on the server yet. */
  create(): Copy {
    const {run, cluster, clock, subject, layout, home, attribution, recorder} = this.deps;
    const naming = new CopyNaming(run, attribution.copies.length, layout, home, subject);
    const copy = new Copy(cluster, subject, naming, clock, recorder.namespaceDefaults, recorder.adopted);
    attribution.add(copy);
    return copy;
  }

  /** A copy that will hold nothing, and so shows what the cluster puts in every namespace. */
  async createEmpty(): Promise<Copy> {
    const copy = this.create();
    this.deps.recorder.empty.add(copy);
    await copy.makeNamespace();
    return copy;
  }

  hasEnded(copy: Copy): boolean {
    return this.deps.recorder.ended.has(copy);
  }

  /** For while the controller is stopped: resolves once the target of every copy that has ended is gone. */
  async removeEnded(): Promise<void> {
    const {attribution, cleanup} = this.deps;
    await Promise.all(
      attribution.copies.filter((copy) => this.hasEnded(copy)).map((copy) => cleanup.removeAtOnce(copy)),
    );
  }

  /** Stops recording it, and removes it. It waits for the removal only if trials are serial. */
  async end(copy: Copy): Promise<void> {
    const {recorder, cleanup, attribution} = this.deps;
    recorder.ended.add(copy);
    const removed = cleanup.remove(copy, this.isSerial).then(() => attribution.release(copy));
    if (this.isSerial) await removed;
  }
}
