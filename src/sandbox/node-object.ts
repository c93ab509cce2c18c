import type {KubeObject} from '../history/object.js';

export const NODE_NAME = 'sandbox';

/** A Ready node with no taints. It has no address, so the API server never dials a kubelet. */
export function nodeObject(version: string): KubeObject {
  const capacity = {cpu: '1000', memory: '1000Gi', 'ephemeral-storage': '1000Gi', pods: '65000'};
  const now = new Date().toISOString();
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name: NODE_NAME,
      labels: {'kubernetes.io/hostname': NODE_NAME, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64'},
    },
    status: {
      capacity,
      allocatable: capacity,
      conditions: [
        {type: 'Ready', status: 'True', reason: 'Simulated', lastHeartbeatTime: now, lastTransitionTime: now},
      ],
      nodeInfo: {kubeletVersion: `v${version}`, operatingSystem: 'linux', architecture: 'amd64'},
    },
  };
}
