import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Two reconcilers, each correct alone, that disagree about the child's `data.theme`. */
const insistingOn = (theme: string) =>
  class extends WidgetController {
    // Paces the fight.
    protected override readonly reloadMs = 100;

    protected override desiredData(widget: Widget, secret?: Secret) {
      return {...super.desiredData(widget, secret), theme};
    }
  };

await Promise.all([serve(insistingOn('light'), 'widget-controller'), serve(insistingOn('dark'), 'theme-controller')]);
