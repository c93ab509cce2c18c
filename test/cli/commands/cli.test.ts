import {describe, expect, it} from 'vitest';
import {kubectl} from '../../support/control-plane.js';

describe('through kubectl', () => {
  it.each([
    ['reconcile-watch --help', 'kubectl reconcile-watch'],
    ['reconcile watch -h', 'kubectl reconcile-watch'],
    ['reconcile-stress --help', 'kubectl reconcile-stress'],
    ['reconcile help stress', 'kubectl reconcile-stress'],
    ['reconcile', 'kubectl reconcile'],
  ])('%s shows the usage and examples', async (line, spelling) => {
    const {code, stdout, stderr} = await kubectl(line.split(' '), {env: {HOME: undefined, SHELL: undefined}});
    expect({code, stderr}).toEqual({code: 0, stderr: ''});
    expect(stdout).toContain(`USAGE\n  $ ${spelling} `);
    expect(stdout.slice(stdout.indexOf('EXAMPLES'))).toContain(`$ ${spelling} `);
  });

  it('gives the version', async () => {
    expect((await kubectl(['reconcile-watch', '--version'])).stdout).toMatch(/^kubectl-reconcile \d+\.\d+\.\d+\n$/);
  });

  it.each([
    ['reconcile wotch', /unknown command "wotch".*watch/],
    ['reconcile-watch', /say what to watch/],
    ['reconcile-watch deploy --nope', /Nonexistent flag: --nope\nSee "kubectl reconcile-watch --help"/],
    ['reconcile-watch deploy -oyaml', /text, json, jsonl/],
    ['reconcile-watch deploy --for 5', /--for: "5" is not a duration/],
    ['reconcile-watch deploy --allow hot-lop', /--allow: unknown rule "hot-lop".*hot-loop/],
    ['reconcile-watch deploy --', /nothing follows "--"/],
    ['reconcile-watch deploy', /kubeconfig/i],
  ])('%s exits 2 with one message', async (line, message) => {
    const {code, stdout, stderr} = await kubectl(line.split(' '));
    expect({code, stdout}).toEqual({code: 2, stdout: ''});
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/^error: .*\n(See .*\n)?$/);
  });
});
