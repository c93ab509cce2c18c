import type {OutgoingHttpHeaders} from 'node:http';
import {UserError} from '../model/user-error.js';
import type {UserConfig} from './kubeconfig.js';

export function impersonation(user: UserConfig): OutgoingHttpHeaders {
  if (!user.as) return {};
  const headers: OutgoingHttpHeaders = {'impersonate-user': asHeader(user.as)};
  if (user['as-uid']) headers['impersonate-uid'] = asHeader(user['as-uid']);
  if (user['as-groups']?.length) headers['impersonate-group'] = user['as-groups'].map(asHeader);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    const escaped = encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
    headers[`impersonate-extra-${escaped}`] = values.map(asHeader);
  }
  return headers;
}

/** The server reads headers as UTF-8, and Node writes them as Latin-1. */
function asHeader(name: string): string {
  if (/\p{Cc}/u.test(name)) throw new UserError('A name to impersonate contains a control character. Check --as.');
  return Buffer.from(name).toString('latin1');
}
