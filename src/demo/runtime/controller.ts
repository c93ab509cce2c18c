import {messageOf} from '../../model/user-error.js';
import {log, STARTED} from './log.js';
import {WorkQueue} from './work-queue.js';

/** Fills the caches, then has workers reconcile queued keys, and retries those that throw. */
export abstract class Controller {
  protected readonly queue = new WorkQueue();
  protected readonly workers: number = 8;

  /** Starts the informers, and resolves once their caches are full. */
  protected abstract watch(signal: AbortSignal): Promise<void>;

  protected abstract reconcile(key: string): Promise<void>;

  /** Resolves once the signal has fired and the running reconciles have ended. */
  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.queue.close());
    await this.watch(signal);
    log('info', STARTED);
    await Promise.all(Array.from({length: this.workers}, () => this.work()));
  }

  private async work(): Promise<void> {
    for (let key = await this.queue.take(); key !== undefined; key = await this.queue.take()) {
      try {
        await this.reconcile(key);
        this.queue.forget(key);
      } catch (error) {
        const [namespace = '', name = ''] = key.split('/');
        log('error', 'Reconciler error', {namespace, name, error: messageOf(error)});
        this.queue.retry(key);
      } finally {
        this.queue.done(key);
      }
    }
  }
}
