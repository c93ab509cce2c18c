import * as z from 'zod/mini';
import type {KubeObject} from '../model/object.js';
import {KEY_PREFIX, TOOL} from '../model/tool.js';
import type {Cluster, ResourceType} from '../kube/cluster.js';
import {isRunning} from '../process/process-identity.js';
import {listAllowed, pathTo, type Item, type ListScope} from './inventory.js';
import {createdAt, creatorOf, withRunLabels, PROCESS_ANNOTATION, RUN_LABEL} from './run-labels.js';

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
  /** For each of those, the time since which some run has continuously needed it. */
  since: z.record(z.string(), z.number()),
});

/** What a run publishes in its Lease for other runs on the cluster. */
export type Claim = z.infer<typeof claimSchema>;

/** The Lease that shows that a run is active. Times are in epoch milliseconds, by the server's clock. */
export interface RunLease extends Claim {
  run: string;
  renewedAt: number;
  object: KubeObject;
}

export interface RunLeases {
  leases: RunLease[];
  reach: ListScope;
  /** Whether a Lease in this namespace would be among them. */
  covers(namespace: string | undefined): boolean;
}

export function newLease(run: string, claim: Claim): object {
  return {
    metadata: withRunLabels({name: `${TOOL}-${run}`, ...claimPatch(claim).metadata}, run),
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

/** If the holder is on this machine, its process decides: it may be suspended, or have died a moment ago. */
export function isHeld({object, renewedAt}: RunLease, now: number): boolean {
  return isRunning(object.metadata.annotations?.[PROCESS_ANNOTATION]) ?? now - renewedAt < LEASE_SECONDS * 1000;
}

export function needs({phase, uses}: RunLease, shared: Item): boolean {
  return phase !== 'leaving' && uses.includes(pathTo(shared));
}

/** Why a shared object must be kept for one of these runs, or undefined if none needs it. */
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

/** A claim that can't be parsed may come from another version of the tool, so the run is assumed to be working. */
function claimOf({metadata}: KubeObject): Claim {
  try {
    return claimSchema.parse(JSON.parse(metadata.annotations?.[CLAIM_ANNOTATION] ?? ''));
  } catch {
    return {phase: 'working', kinds: [], drives: false, uses: [], since: {}};
  }
}
