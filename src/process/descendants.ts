import {randomBytes} from 'node:crypto';
import {hasVariable, runningProcesses} from './process-table.js';

/**
 * The process groups of one command and of all that it starts. A process that has made its own group is found through
 * its parent. On Linux it is also found by an inherited environment variable, which works after the parent has gone.
 */
export class Descendants {
  readonly #marker = `KUBECTL_RECONCILE_TREE_${randomBytes(8).toString('hex')}`;
  readonly #groups = new Set<number>();

  /** The environment to start the command with. */
  withMarker(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return {...env, [this.#marker]: '1'};
  }

  addGroup(group: number): void {
    this.#groups.add(group);
  }

  /**
   * Adds the groups that descendants have made for themselves, drops the empty ones, and returns whether any are left.
   */
  refresh(): boolean {
    const groups = this.#groups;
    if (groups.size === 0) return false;
    const table = runningProcesses();
    const ourStart = table.find(({pid}) => pid === process.pid)?.started ?? 0;
    const members = new Set(
      table.filter((row) => groups.has(row.group) || (row.started >= ourStart && hasVariable(row, this.#marker))),
    );
    groups.clear();
    for (const member of members) {
      groups.add(member.group);
      for (const row of table) if (row.parent === member.pid) members.add(row);
    }
    return groups.size > 0;
  }

  send(signal: NodeJS.Signals): void {
    for (const group of this.#groups) {
      try {
        process.kill(-group, signal);
      } catch {
        // The group has ended since the last refresh.
      }
    }
  }

  /**
   * The same search as a script for a watchdog, with the first group in `$1`. It stops each group as it finds it, so
   * that none can fork during the search, and then kills them all.
   */
  get killScript(): string {
    return String.raw`
table() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'
  else ps -A -o pid= -o ppid= -o pgid=; fi
}
groups=" $1 " pids=" " known=
kill -s STOP -- "-$1"
while [ "$known" != "$pids$groups" ]; do
  known=$pids$groups
  marked=$(grep -l ${this.#marker}= /proc/[0-9]*/environ)
  while read -r pid parent group _; do
    case $pids in *" $pid "*) continue ;; esac
    case $groups in *" $group "*) ;; *)
      case $pids$marked in *" $parent "* | *"/$pid/"*) ;; *) continue ;; esac
      [ "$group" -gt 1 ] || continue
      groups="$groups$group "
      kill -s STOP -- "-$group"
    esac
    pids="$pids$pid "
  done <<END
$(table | grep '^ *[0-9]')
END
done
for group in $groups; do kill -s KILL -- "-$group"; done`;
  }
}
