import {isUtf8} from 'node:buffer';
import {mkdir, rename, writeFile} from 'node:fs/promises';
import {dirname, join, posix} from 'node:path';
import {downwardValue} from './downward-api.js';
import {mountsOf, refOfProjection, type FindData, type Mount, type OperatorPod, type Projection} from './pod.js';

/** The Pod's volumes, as files under a folder that stands for the root of its file system. */
export class Mounts {
  readonly #mounts: Mount[];
  readonly #written = new Map<string, Buffer>();

  constructor(
    private readonly pod: OperatorPod,
    private readonly root: string,
  ) {
    this.#mounts = mountsOf(pod);
  }

  /** Rewrites every mounted path in the text to its local path. */
  rewrite(text: string): string {
    return text.replace(/(?<=^|[\s=:,"'[]|file:\/\/)\/[^\s=:,"'\]]+/g, (path) =>
      this.#mounts.some(({mountPath}) => `${path}/`.startsWith(`${mountPath}/`)) ? `${this.root}${path}` : path,
    );
  }

  /** Writes what has changed since the last call. */
  async write(find: FindData): Promise<void> {
    for (const {mountPath, subPath, projections} of this.#mounts) {
      const files = projections.flatMap((projection) => this.#filesOf(projection, find));
      if (!files.some(([path]) => path === subPath)) await mkdir(pathUnder(this.root, mountPath), {recursive: true});
      // Certificates are written last, because a server that waits for one reads its key as soon as it appears.
      files.sort(([a], [b]) => Number(a.endsWith('.crt')) - Number(b.endsWith('.crt')));
      for (const [path, content] of files) {
        const inner = posix.relative(`/${subPath ?? ''}`, `/${path}`);
        if (!inner.startsWith('..')) await this.#writeFile(pathUnder(this.root, mountPath, inner), content);
      }
    }
  }

  #filesOf(projection: Projection, find: FindData): Array<[string, Buffer]> {
    const ref = refOfProjection(projection);
    if (!ref) {
      const fields = projection.downwardAPI?.items ?? [];
      return fields.map((field) => [field.path, Buffer.from(downwardValue(this.pod, field) ?? '')]);
    }
    const items = (projection.configMap ?? projection.secret)?.items ?? [];
    return [...(find(ref) ?? [])].flatMap(([key, bytes]) => {
      const isConfig = isUtf8(bytes) && !bytes.includes('-----BEGIN ');
      const content = isConfig ? Buffer.from(this.rewrite(bytes.toString())) : bytes;
      const paths = items.length === 0 ? [key] : items.filter((item) => item.key === key).map(({path}) => path);
      return paths.map((path): [string, Buffer] => [path, content]);
    });
  }

  async #writeFile(path: string, content: Buffer): Promise<void> {
    if (this.#written.get(path)?.equals(content)) return;
    await mkdir(dirname(path), {recursive: true});
    const temporary = join(this.root, '.draft');
    await writeFile(temporary, content, {mode: 0o600});
    await rename(temporary, path);
    this.#written.set(path, content);
  }
}

/** Joins the parts to the root. A `..` in them cannot escape it. */
export function pathUnder(root: string, ...parts: string[]): string {
  return join(root, posix.join('/', ...parts));
}
