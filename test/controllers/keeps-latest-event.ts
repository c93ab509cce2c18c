import {setTimeout as sleep} from 'node:timers/promises';
import type {Widget} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

/** Keeps only a Widget's latest edit, and does nothing if that left the spec alone. An earlier edit is then lost. */
class KeepsLatestEvent extends Uncached {
  private readonly specChanged = new Map<string, boolean>();

  protected override onWidget(change: Change<Widget>) {
    const [before, after] = [change.before?.metadata, change.after?.metadata];
    const isNewSpec = before?.generation !== after?.generation;
    if (!isNewSpec && JSON.stringify(before?.annotations) === JSON.stringify(after?.annotations)) return;
    this.specChanged.set(change.key, isNewSpec);
    super.onWidget(change);
  }

  protected override async reconcile(key: string) {
    // It waits for further edits, so that it can deal with them at once.
    await sleep(1000);
    if (this.specChanged.get(key)) await super.reconcile(key);
  }
}

await serve(KeepsLatestEvent);
