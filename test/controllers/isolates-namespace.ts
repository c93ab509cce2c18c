import type {Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

/** Gives each Widget a NetworkPolicy that selects every Pod in its namespace. */
class IsolatesNamespace extends Uncached {
  protected override async sync(widget: Widget) {
    const {namespace, name} = widget.metadata;
    const policies = `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies`;
    const body = {metadata: {name, ownerReferences: [referenceTo(widget)]}, spec: {podSelector: {}}};
    if (!(await this.read(`${policies}/${name}`))) await this.cluster.request('POST', policies, {body});
    await super.sync(widget);
  }
}

await serve(IsolatesNamespace);
