import type {ConfigMap} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Applying} from './applying.js';

/** Makes a second child only when its apply of the first is answered 201. If it never hears that, there is no second. */
class ActsOnCreated extends Applying {
  protected override async createChild(child: ConfigMap) {
    if (!(await this.applyChild(child)).created) return;
    const metadata = {...child.metadata, name: `${child.metadata.name}-lock`};
    await this.applyChild({...child, metadata, data: {locked: 'false'}});
  }
}

await serve(ActsOnCreated);
