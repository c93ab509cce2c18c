import {isDeepStrictEqual} from 'node:util';
import type {Widget} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Edge-triggered: acts only on an event whose old and new specs differ. After a relist, A→B→A looks like no change. */
class ComparesOldAndNew extends WidgetController {
  protected override onWidget(change: Change<Widget>) {
    const {before, after} = change;
    const isSame = before?.metadata.uid === after?.metadata.uid && isDeepStrictEqual(before?.spec, after?.spec);
    if (!isSame) super.onWidget(change);
  }
}

await serve(ComparesOldAndNew);
