import {DropsWhenBusy} from './drops-when-busy.js';
import {serve} from './runtime/serve.js';
import {WidgetController} from './widget-controller.js';

const modes = new Map([
  ['correct', WidgetController],
  ['flawed', DropsWhenBusy],
]);

const controller = modes.get(process.argv[2] ?? '');
if (controller) {
  await serve(controller);
} else {
  process.stderr.write(`Usage: KUBECONFIG=FILE node demo-controller.js ${[...modes.keys()].join('|')}\n`);
  process.exitCode = 2;
}
