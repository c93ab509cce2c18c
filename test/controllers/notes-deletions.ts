import {configMapType, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Finalizing} from './finalizing.js';

/** Before it lets a Widget go, it notes the time in a ConfigMap that all Widgets share. With `exit`, a failure there is fatal. */
class NotesDeletions extends Finalizing {
  protected override async cleanUp(widget: Widget) {
    const body = {data: {lastDeletion: new Date().toISOString()}};
    try {
      await this.cluster.request('PATCH', pathOf(configMapType, widget.metadata.namespace, 'registry'), {body});
    } catch (error) {
      if (process.argv.includes('exit')) process.exit(1);
      throw error;
    }
    await super.cleanUp(widget);
  }
}

await serve(NotesDeletions);
