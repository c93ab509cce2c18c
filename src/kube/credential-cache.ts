import {rememberCredential} from '../model/conceal.js';

export interface Credential {
  authorization?: string;
  cert?: string | Buffer;
  key?: string | Buffer;
  /** Epoch ms. */
  expires?: number;
}

/** Fetches a credential once, however many requests wait for it, and again when it expires or is rejected. */
export class CredentialCache {
  #current?: Credential;
  #pending?: Promise<Credential>;

  constructor(private readonly fetch: () => Promise<Credential>) {}

  get(): Promise<Credential> {
    if (this.#current && Date.now() < (this.#current.expires ?? Infinity)) return Promise.resolve(this.#current);
    return (this.#pending ??= this.fetch()
      .then((credential) => {
        rememberCredential(credential.authorization?.replace(/^\w+ /, '') ?? '');
        return (this.#current = credential);
      })
      .finally(() => (this.#pending = undefined)));
  }

  /** A late 401 for an old credential must not discard the new one. */
  invalidate(credential: Credential): void {
    if (this.#current === credential) this.#current = undefined;
  }
}
