import type {Lane, Mark, TimelineData} from '../mark.js';

export type Range = [from: number, to: number];

export interface Row extends Lane {
  /** In order of time. */
  marks: Mark[];
}

export interface Group {
  name: string;
  rows: Row[];
  extent: Range;
}

const ROLES: Array<Lane['role']> = ['tool', 'target', 'input', 'child', 'written'];

/** The timeline's data, indexed for look-ups. */
export class Model {
  readonly groups: Group[];
  readonly #rows: Row[];
  readonly #bySeq = new Map<number | undefined, Mark>();

  constructor(readonly data: TimelineData) {
    this.#rows = data.lanes.map((lane) => ({...lane, marks: []}));
    this.groups = data.groups.map((name) => ({name, rows: [], extent: [Infinity, -Infinity]}));
    for (const mark of data.marks) {
      this.rowOf(mark).marks.push(mark);
      if (mark.seq !== undefined) this.#bySeq.set(mark.seq, mark);
      const group = this.groupOf(mark);
      group.extent = [Math.min(group.extent[0], mark.at), Math.max(group.extent[1], mark.until ?? mark.at)];
    }
    for (const row of this.#rows) this.groups[row.group]!.rows.push(row);
    this.groups.forEach((group) => {
      group.rows.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
      const [from, to] = group.extent;
      const margin = Math.max(20, (to - from) * 0.02);
      group.extent = [from - margin, to + margin];
    });
  }

  rowOf(mark: Mark): Row {
    return this.#rows[mark.lane]!;
  }

  groupOf(mark: Mark): Group {
    return this.groups[this.rowOf(mark).group]!;
  }

  markOf(seq: number | undefined): Mark | undefined {
    return this.#bySeq.get(seq);
  }

  /** The change that an accepted request made. */
  changeOf(request: Mark): Mark | undefined {
    if (request.kind !== 'request' || request.version === undefined) return undefined;
    return this.rowOf(request).marks.find(({kind, version}) => kind === 'change' && version === request.version);
  }
}

export function nearest(marks: Mark[], at: number): Mark | undefined {
  return marks.reduce<Mark | undefined>(
    (best, mark) => (!best || Math.abs(mark.at - at) < Math.abs(best.at - at) ? mark : best),
    undefined,
  );
}
