import {isOlder} from '../kube/resource-version.js';

/**
 * Follows a controller's return after its watches of one resource were ended with 410. Until then, a watch that resumes
 * from before the lost events gets a 410 too, as it would from a server that no longer has them.
 */
export class Expiry {
  /** How many watches were ended. */
  ended = 0;
  /** How many have been opened since, from a version that the server can serve. */
  reopened = 0;
  /** The version of the newest event that was lost. */
  #lostVersion = '';

  /** `earlier`: how many times the resource's watches have been ended before. A client backs off for longer each time. */
  constructor(readonly earlier: number) {}

  noteLost(version = ''): void {
    if (this.#lostVersion === '' || isOlder(this.#lostVersion, version)) this.#lostVersion = version;
  }

  /** `from` is the resourceVersion that a new watch asks for. */
  isTooOld(from = ''): boolean {
    return isOlder(from, this.#lostVersion);
  }
}
