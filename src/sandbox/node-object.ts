import type {KubeObject} from '../model/object.js';
import {SANDBOX_HOST_IP} from '../model/sandbox-addresses.js';

export const NODE_NAME = 'sandbox';

/** A Ready node with no taints. */
export function nodeObject(version: string, kubeletPort: number): KubeObject {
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
      addresses: [
        {type: 'InternalIP', address: SANDBOX_HOST_IP},
        {type: 'Hostname', address: NODE_NAME},
        // Only the API server uses this one. Controllers read the other two, which must not point at this machine.
        {type: 'InternalDNS', address: '127.0.0.1'},
      ],
      daemonEndpoints: {kubeletEndpoint: {Port: kubeletPort}},
      capacity,
      allocatable: capacity,
      conditions: [
        {type: 'Ready', status: 'True', reason: 'Simulated', lastHeartbeatTime: now, lastTransitionTime: now},
      ],
      nodeInfo: {kubeletVersion: `v${version}`, operatingSystem: 'linux', architecture: 'amd64'},
    },
  };
}
