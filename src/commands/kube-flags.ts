import {Flags, type Interfaces} from '@oclif/core';
import type {ConnectOptions} from '../kube/connect.js';
import {durationFlag} from './duration.js';
import {repeatable} from './repeatable.js';

const helpGroup = 'KUBECTL';
const text = (helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined> =>
  Flags.string({helpGroup, helpValue, summary});

/** kubectl's own connection flags. */
export const kubeFlags = {
  namespace: Flags.string({char: 'n', helpValue: 'NAME', summary: "The namespace (default: the context's)."}),
  kubeconfig: text('FILE', 'The kubeconfig to use.'),
  context: text('NAME', 'The kubeconfig context to use.'),
  cluster: text('NAME', 'The kubeconfig cluster to use.'),
  user: text('NAME', 'The kubeconfig user to use.'),
  server: Flags.string({
    helpGroup,
    char: 's',
    helpValue: 'URL',
    summary: "The API server's address.",
    parse: (address) => Promise.resolve(withoutLogin(address)),
  }),
  token: text('TOKEN', 'A bearer token.'),
  as: text('USER', 'A user to impersonate.'),
  'as-group': Flags.string({
    ...repeatable,
    helpGroup,
    helpValue: 'GROUP',
    summary: 'A group to impersonate.',
  }),
  'as-uid': text('UID', 'A UID to impersonate.'),
  'certificate-authority': text('FILE', "The server's certificate authority."),
  'client-certificate': text('FILE', 'A client certificate.'),
  'client-key': text('FILE', "That certificate's key."),
  'tls-server-name': text('NAME', "The name on the server's certificate."),
  'insecure-skip-tls-verify': Flags.boolean({helpGroup, summary: "Don't check that certificate."}),
  'request-timeout': durationFlag({helpGroup, allowZero: true, summary: 'How long to wait for one request.'}),
};

/** A user and password in a server's address are never used, and must not be printed or saved. */
export function withoutLogin(address: string): string {
  return address.replace(/^(\w+:\/\/)?[^/]*@/, '$1');
}

export function connectOptions(flags: Partial<Interfaces.InferredFlags<typeof kubeFlags>>): ConnectOptions {
  return {
    kubeconfig: flags.kubeconfig,
    context: flags.context,
    cluster: flags.cluster,
    user: flags.user,
    namespace: flags.namespace,
    server: flags.server,
    token: flags.token,
    as: flags.as,
    asGroup: flags['as-group'],
    asUid: flags['as-uid'],
    certificateAuthority: flags['certificate-authority'],
    clientCertificate: flags['client-certificate'],
    clientKey: flags['client-key'],
    tlsServerName: flags['tls-server-name'],
    insecureSkipTlsVerify: flags['insecure-skip-tls-verify'],
    requestTimeoutMs: flags['request-timeout'],
  };
}
