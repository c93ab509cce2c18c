import * as z from 'zod/mini';
import type {KubeObject} from '../history/object.js';
import {KEY_PREFIX, TOOL} from '../history/tool.js';
import type {Cluster, ResourceType} from '../kube/cluster.js';
import {isRunning} from '../process/stamp.js';
import {listAllowed, pathTo, type Item, type Reach} from './inventory.js';
import {createdAt, creatorOf, marked, PROCESS_ANNOTATION, RUN_LABEL} from './marks.js';

export const LEASE_TYPE: ResourceType = {
  resource: 'leases.coordination.k8s.io',
  plural: 'leases',
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  namespaced: true,
  verbs: [],
};

const CLAIM_ANNOTATION = `${KEY_PREFIX}claim`;
const LEASE_SECONDS = 60;

const claimSchema = z.object({
  /** `leaving` once its copies are gone, and it may be removing what is shared. */
  phase: z.enum(['waiting', 'working', 'leaving']),
  /** The resources of its targets, and of the CRDs in its manifests. */
  kinds: z.array(z.string()),
  /** Whether it starts or stops a controller. */
  drives: z.boolean(),
  /** The paths of the shared objects that it needs. */
  uses: z.array(z.string()),
  /** For each of those, since when one run or another has needed it without a break. */
  since: z.record(z.string(), z.number()),
});

/** What a run tells the others on its cluster. */
export type Claim = z.infer<typeof claimSchema>;

/** A run's sign of life. Times are in epoch milliseconds, by the server's clock. */
export interface RunLease extends Claim {
  run: string;
  renewedAt: number;
  object: KubeObject;
}

export interface RunLeases {
  leases: RunLease[];
  reach: Reach;
  /** Whether a Lease in this namespace would be among them. */
  covers(namespace: string | undefined): boolean;
}

export function newLease(run: string, claim: Claim): object {
  return {
    metadata: marked({name: `${TOOL}-${run}`, ...claimPatch(claim).metadata}, run),
    spec: {holderIdentity: run, leaseDurationSeconds: LEASE_SECONDS},
  };
}

export function claimPatch(claim: Claim): {metadata: {annotations: Record<string, string>}} {
  return {metadata: {annotations: {[CLAIM_ANNOTATION]: JSON.stringify(claim)}}};
}

export function renewalPatch(now: number): object {
  return {spec: {renewTime: new Date(now).toISOString().replace('Z', '000Z')}};
}

export async function readLeases(cluster: Cluster): Promise<RunLeases> {
  const {objects, reach} = await listAllowed(cluster, LEASE_TYPE, RUN_LABEL);
  return {
    leases: objects.flatMap((object) => parseLease(object) ?? []),
    reach,
    covers: (namespace) =>
      namespace !== undefined && (reach === 'all' || (reach === 'namespace' && namespace === cluster.namespace)),
  };
}

/** A process on this machine is asked directly: it may be suspended, or have died a moment ago. */
export function isHeld({object, renewedAt}: RunLease, now: number): boolean {
  return isRunning(object.metadata.annotations?.[PROCESS_ANNOTATION]) ?? now - renewedAt < LEASE_SECONDS * 1000;
}

export function needs({phase, uses}: RunLease, shared: Item): boolean {
  return phase !== 'leaving' && uses.includes(pathTo(shared));
}

/** Why a shared object must stay for one of these runs, if it must. */
export function whyNeeded(shared: Item, {leases}: RunLeases, now: number): string | undefined {
  const user = leases.find((lease) => needs(lease, shared) && isHeld(lease, now));
  return user && `run ${user.run} needs it`;
}

function parseLease(object: KubeObject): RunLease | undefined {
  const run = creatorOf(object);
  if (run === undefined || object.metadata.name !== `${TOOL}-${run}`) return undefined;
  const {renewTime = ''} = (object.spec ?? {}) as {renewTime?: string};
  return {...claimOf(object), run, renewedAt: Date.parse(renewTime) || createdAt(object), object};
}

/** One that another version wrote is still a sign of life. */
function claimOf({metadata}: KubeObject): Claim {
  try {
    return claimSchema.parse(JSON.parse(metadata.annotations?.[CLAIM_ANNOTATION] ?? ''));
  } catch {
    return {phase: 'working', kinds: [], drives: false, uses: [], since: {}};
  }
}
