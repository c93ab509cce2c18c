import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {controllerOf} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Creates a child with a generated name whenever its cache shows none, and never looks for a second. */
class GenerateNameDuplicates extends WidgetController {
  protected override findChild({metadata}: Widget) {
    return this.children.list(metadata.namespace).find((child) => controllerOf(child)?.uid === metadata.uid);
  }

  protected override createChild({metadata, ...child}: ConfigMap) {
    return super.createChild({...child, metadata: {...metadata, name: '', generateName: `${metadata.name}-`}});
  }
}

await serve(GenerateNameDuplicates);
