import {readFileSync} from 'node:fs';
import {Agent, request} from 'node:https';

export const BARE_AGENT = 'bare-client';

/** Patches one after another on one connection, and reads nothing of the replies: the most that a burst could do. */
export async function patchInTurn(kubeconfig: string, path: string, patches: object[]) {
  const {clusters, users} = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
  const agent = new Agent({keepAlive: true, ca: Buffer.from(ca, 'base64')});
  const headers = {
    authorization: `Bearer ${users[0].user.token}`,
    'content-type': 'application/merge-patch+json',
    'user-agent': BARE_AGENT,
  };
  for (const patch of patches) {
    await new Promise((resolve, reject) => {
      request(`${server}${path}`, {method: 'PATCH', agent, headers}, (reply) => {
        if (reply.statusCode !== 200) reject(new Error(`The bare client got ${reply.statusCode}.`));
        reply.resume().on('end', resolve);
      })
        .on('error', reject)
        .end(JSON.stringify(patch));
    });
  }
  agent.destroy();
}
