import {expect, it} from 'vitest';
import {intoNamespace, withoutOwnNamespaces} from '../../../../src/run/stress/subject/namespaces.js';
import type {Manifest} from '../../../../src/run/stress/subject/subject.js';

const manifest = (resource: string, name: string, namespace?: string) =>
  ({type: {resource, namespaced: resource !== 'namespaces'}, object: {metadata: {name, namespace}}}) as Manifest;
const subjectIn = (namespace?: string) => ({
  target: manifest('widgets', 'web', namespace),
  inputs: [manifest('services', 'db', namespace)],
  shared: [manifest('namespaces', 'shop'), manifest('namespaces', 'other')],
});

it('moves references to a fixed namespace, and nothing that only looks like one', () => {
  const spec = (namespace: string) => ({
    targetNamespace: namespace,
    namespaces: [namespace, 'other'],
    secret: `${namespace}/db`,
    url: `postgres://db.${namespace}.svc.cluster.local:5432`,
    peer: `web-0.web-peers.${namespace}.svc`,
    rest: {title: 'shop', image: 'shop/web', elsewhere: 'db.other.svc', notCopied: 'cache.shop.svc'},
  });
  expect(intoNamespace(spec('shop'), subjectIn('shop'), 'default', 'trial')).toEqual(spec('trial'));
});

it('moves a reference to default only if it names a copy', () => {
  const refs = (namespace: string) => [
    {name: 'db', namespace},
    {name: 'kubernetes', namespace: 'default'},
  ];
  expect(intoNamespace(refs('default'), subjectIn(), 'default', 'trial')).toEqual(refs('trial'));
});

it('does not make the namespace that trials replace', () => {
  expect(withoutOwnNamespaces(subjectIn('shop')).shared).toEqual([manifest('namespaces', 'other')]);
});
