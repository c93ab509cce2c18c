import {expect, it} from 'vitest';
import {withoutUnreachableWebhooks} from '../../../../src/run/stress/subject/webhooks.js';

const admission = (...configs: object[]) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
  metadata: {name: 'defaults'},
  webhooks: configs.map((clientConfig, index) => ({name: `hook${index}`, clientConfig})),
});

it.each(['https://127.0.0.1:9443/a', 'https://localhost/a', 'https://[::1]:9443'])('keeps %s', (url) => {
  expect(withoutUnreachableWebhooks(admission({url}))).toEqual({object: admission({url})});
});

it.each([{service: {name: 'a'}}, {url: 'https://127.0.0.1.example.invalid'}, {url: 'nonsense'}])(
  'drops %j',
  (config) => {
    const {object, coverageNote} = withoutUnreachableWebhooks(admission(config));
    expect(object).toBeUndefined();
    expect(coverageNote).toContain('hook0 in MutatingWebhookConfiguration defaults');
    const local = {url: 'https://localhost'};
    expect(withoutUnreachableWebhooks(admission(local, config)).object).toEqual(admission(local));
  },
);

it('turns off a conversion that it cannot reach', () => {
  const {object, coverageNote} = withoutUnreachableWebhooks({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {name: 'widgets.example.com'},
    spec: {conversion: {strategy: 'Webhook', webhook: {clientConfig: {service: {name: 'a'}}}}},
  });
  expect(object?.spec).toEqual({conversion: {strategy: 'None'}});
  expect(coverageNote).toContain('conversion webhook of widgets.example.com');
});
