import {configMapType, secretType, widgetType} from '../../src/demo/resources.js';
import type {ConfigMap, Secret, Widget} from '../../src/demo/resources.js';
import {controllerOf} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {unless, WithMembers} from './with-members.js';

/**
 * Correct, but looks guilty with an old cache: it replaces its ConfigMap on every change of spec, and sends deletes that
 * only a precondition stops.
 */
class ConfirmsDeletes extends WithMembers {
  protected override async deleteMember({metadata: cached}: Widget, member: Secret) {
    const {namespace, name, uid} = member.metadata;
    const path = pathOf(secretType, namespace, name);
    if (controllerOf(member)?.uid !== cached.uid) {
      const body = {preconditions: {uid: cached.uid}};
      return void (await this.cluster.request('DELETE', path, {body}).catch(unless(404, 409)));
    }
    const {metadata} = await this.cluster.request('GET', pathOf(widgetType, namespace, cached.name));
    if (metadata.generation === cached.generation)
      await this.cluster.request('DELETE', path, {body: {preconditions: {uid}}}).catch(unless(404));
  }

  protected override async updateChild({metadata: {namespace, name, uid}}: ConfigMap, desired: ConfigMap) {
    await this.cluster.request('DELETE', pathOf(configMapType, namespace, name), {body: {preconditions: {uid}}});
    await this.createChild(desired);
  }
}

await serve(ConfirmsDeletes);
