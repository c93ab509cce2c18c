import {join} from 'node:path';
import {describe, it} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import {useControlPlane} from '../support/control-plane.js';
import {manifest} from '../support/controllers.js';
import {readJsonLines} from '../run/watch/start-watch.js';
import {newWorkspace} from './stress-workspace.js';

const plane = useControlPlane();
const isOurListOfChildren = (url: string, agent: string) =>
  agent.startsWith(TOOL) && url.startsWith('/api/v1/configmaps?') && !url.includes('watch=true');

async function workspaceWith(controller: string) {
  const workspace = await newWorkspace(plane);
  await workspace.installCrd();
  await workspace.runController(controller);
  return workspace;
}

describe.concurrent("with a fault in stress's own watches", () => {
  it('a silent one does not hide a change', async ({expect}) => {
    const workspace = await workspaceWith('copies-input-version');
    const run = await workspace.stress('--scenario metadata --no-shrink', [], {
      hold: /^PATCH \S*secrets.*touched/,
      more: ['-f', workspace.regrouped(manifest('sample-with-secret.yaml'))],
    });
    await run.untilHeld();
    run.relay.silence('configmaps');
    run.relay.release();
    expect(await run.done, run.output()).toMatchObject({code: 1});
    expect(run.report().findings.map(({rule}) => rule)).toContain('metadata-rollout');
  });

  it('a silent one is not held against the controller', async ({expect}) => {
    const workspace = await workspaceWith('correct');
    const run = await workspace.stress('--scenario burst --timeout 10s', [], {hold: /^POST \S*namespaces\?.*004"/});
    await run.untilHeld();
    run.relay.silence('configmaps');
    run.relay.release();
    expect(await run.done).toMatchObject({code: 0});
  });

  it('the timeout starts again after an outage', async ({expect}) => {
    const workspace = await workspaceWith('keeps-removed-field');
    const record = join(workspace.folder, 'run.jsonl');
    let refusals = 0;
    const run = await workspace.stress('--scenario remove --vary spec.note=a,b --timeout 20s --no-shrink', [], {
      hold: /^PATCH .*"note":null/,
      more: ['--record', record],
      // Six back-offs take over three seconds.
      fail: (url, agent) => isOurListOfChildren(url, agent) && refusals-- > 0,
    });
    await run.untilHeld();
    refusals = 5;
    run.relay.hangUp('configmaps');
    run.relay.release();
    expect(await run.done).toMatchObject({code: 1});
    const entries = readJsonLines(record);
    const back = entries.find(({type}) => type === 'resumed');
    const failed = entries.find(({type, waitedMs}) => type === 'check' && waitedMs >= 20_000);
    expect(failed.at - back.at).toBeGreaterThanOrEqual(20_000);
  });

  it('a first list that fails once is asked for again', async ({expect}) => {
    let lists = 0;
    const fail = (url: string, agent: string) => isOurListOfChildren(url, agent) && ++lists === 1;
    const run = await (await workspaceWith('correct')).stress('--scenario metadata', [], {fail});
    expect(await run.done).toMatchObject({code: 0});
    expect([lists > 1, run.report().limits.join()]).toEqual([true, expect.not.stringContaining('configmaps')]);
  });

  it("there is no pass if the watch on the children's kind fails before the first child", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    let down = false;
    const flags = '--scenario remove --vary spec.note=a,b --vary spec.size=1,2 --timeout 8s --no-shrink';
    const run = await workspace.stress(flags, await workspace.controller('keeps-removed-field'), {
      hold: /^POST \S*widgets/,
      fail: (url, agent) => down && agent.startsWith(TOOL) && /\/configmaps\?/.test(url),
    });
    await run.untilHeld();
    down = true;
    run.relay.hangUp('configmaps');
    run.relay.release();
    const {code, stderr} = await run.done;
    expect(code, stderr).toBe(3);
    expect(run.report().reasons.join()).toContain('The watch was down');
  });

  it("there is no pass if the children's kind never gets listed", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const run = await workspace.stress('--scenario metadata', await workspace.controller('correct'), {
      fail: isOurListOfChildren,
    });
    expect(await run.done).toMatchObject({code: 3});
    expect(run.report().reasons.join()).toContain('The controller writes configmaps, which could not be watched');
  });
});
