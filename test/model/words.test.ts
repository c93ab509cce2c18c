import {expect, it} from 'vitest';
import {guessKind} from '../../src/model/resource.js';
import {showCount, showElapsed} from '../../src/model/words.js';

it.each([
  [0, 'try', '0 tries'],
  [1, 'more Endpoints', '1 more Endpoints'],
  [2, 'more PVC', '2 more PVCs'],
  [2, 'more Ingress', '2 more Ingresses'],
  [2, 'more NetworkPolicy', '2 more NetworkPolicies'],
])('counts %i of %s', (count, noun, text) => expect(showCount(count, noun)).toBe(text));

it.each([
  [340, '340ms'],
  [2500, '2.5s'],
  [59_950, '1m'],
  [90_000, '1m30s'],
])('shows %i ms as %s', (ms, text) => expect(showElapsed(ms)).toBe(text));

it.each([
  ['endpoints', 'Endpoints'],
  ['ingresses.networking.k8s.io', 'Ingress'],
  ['networkpolicies.networking.k8s.io', 'NetworkPolicy'],
  ['leases.coordination.k8s.io', 'Lease'],
  ['prometheuses.monitoring.coreos.com', 'Prometheus'],
])('guesses that %s is a %s', (resource, kind) => expect(guessKind(resource)).toBe(kind));
