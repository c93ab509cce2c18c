import {extname} from 'node:path';
import {conceal} from '../../model/conceal.js';
import type {Entry} from '../../model/entry.js';
import type {Notice} from '../../model/notice.js';
import type {Report} from '../../model/report.js';
import {messageOf, UserError} from '../../model/user-error.js';
import {checkDestination, writeWhole, type OtherFiles} from './destination.js';
import type {Format, Hide} from './format.js';
import {FORMATS} from './formats.js';
import {unjudged} from './unjudged.js';

/** The `--report` files of one run. */
export class ReportFiles {
  #written = false;

  private constructor(private readonly files: Array<{path: string; format: Format}>) {}

  /** Throws a UserError for a path that can't be used. An empty one, from `--report=`, asks for nothing. */
  static async open(paths: string[] = [], others: OtherFiles): Promise<ReportFiles> {
    const files = [...new Set(paths)].filter(Boolean).map(async (path) => {
      const load = FORMATS.get(extname(path).toLowerCase());
      if (!load) {
        throw new UserError(
          `--report ${path}: the extension picks the format. Use one of ${[...FORMATS.keys()].join(', ')}.`,
        );
      }
      checkDestination(path, others);
      return {path, format: await load()};
    });
    return new ReportFiles(await Promise.all(files));
  }

  /** Whether any file has a use for `take`. */
  get showsHistory(): boolean {
    return this.files.some(({format}) => format.take !== undefined);
  }

  take(entry: Entry, notices: Notice[]): void {
    for (const {format} of this.files) format.take?.(entry, notices);
  }

  takeNotices(notices: Notice[]): void {
    if (notices.length > 0) for (const {format} of this.files) format.takeNotices?.(notices);
  }

  /** One file that fails doesn't cost the others. */
  async write(report: Report, hide?: Hide): Promise<void> {
    this.#written = true;
    const results = await Promise.allSettled(
      this.files.map(async ({path, format}) => writeWhole(path, await format.render(report, hide))),
    );
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  /** If `run` throws before there is a report, the files say so: an earlier run's pass must not stay in them. */
  async covering<Result>(command: Report['command'], subject: string, run: () => Promise<Result>): Promise<Result> {
    try {
      return await run();
    } catch (error) {
      const interrupted = error instanceof Error && error.name === 'AbortError';
      const reason = interrupted
        ? 'The run was interrupted before there was anything to judge.'
        : `The tool could not run: ${conceal(messageOf(error))}`;
      // The first error is the one to show.
      if (!this.#written) await this.write(unjudged(command, subject, reason)).catch(() => {});
      throw error;
    }
  }
}
