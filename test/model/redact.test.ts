import {describe, expect, it} from 'vitest';
import {redact} from '../../src/model/redact.js';

const secret = (namespace: string, value: string, annotations?: Record<string, string>) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {name: 'login', namespace, annotations},
  data: {key: btoa(value)},
});

describe('redact', () => {
  it('hides values wherever a Secret keeps them, and leaves the original alone', () => {
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': 'hunter2',
      'example.com/backup': '{"stringData": {"key": "hunter2"}}',
      team: 'shop',
    };
    const original = {...secret('a', 'hunter2', annotations), stringData: {key: 'hunter2'}};
    const hidden = redact(original);
    expect(JSON.stringify(hidden)).not.toMatch(new RegExp(`hunter2|${btoa('hunter2')}`));
    expect(hidden.data).toEqual(hidden.stringData);
    expect(hidden.metadata.annotations?.team).toBe('shop');
    expect(original.data.key).toBe(btoa('hunter2'));
    expect(redact(hidden)).toEqual(hidden);
  });

  it('tells values apart, but not by their own namespace', () => {
    const hash = (namespace: string, value: string) => redact(secret(namespace, value)).data;
    expect(hash('trial-1', 'db.trial-1.svc')).toEqual(hash('trial-2', 'db.trial-2.svc'));
    expect(hash('trial-1', '\xff')).not.toEqual(hash('trial-1', '\xfe'));
  });

  it('returns other kinds as they are', () => {
    const map = {...secret('a', 'plain'), kind: 'ConfigMap'};
    expect(redact(map)).toBe(map);
  });
});
