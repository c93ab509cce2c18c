import {randomBytes} from 'node:crypto';
import {hasVariable, runningProcesses} from './process-table.js';

/**
 * The process groups of one command and of all that it starts. A process that has made its own group is known by its
 * parent or, on Linux, where that may be gone, by a variable that it inherited.
 */
export class Descendants {
  readonly #mark = `KUBECTL_RECONCILE_TREE_${randomBytes(8).toString('hex')}`;
  readonly #groups = new Set<number>();

  /** The environment to start the command with. */
  marked(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return {...env, [this.#mark]: '1'};
  }

  beginAt(group: number): void {
    this.#groups.add(group);
  }

  /** Adds the groups that descendants have made for themselves, drops the empty ones, and tells if any are left. */
  refresh(): boolean {
    const groups = this.#groups;
    if (groups.size === 0) return false;
    const table = runningProcesses();
    const ourStart = table.find(({pid}) => pid === process.pid)?.started ?? 0;
    const members = new Set(
      table.filter((row) => groups.has(row.group) || (row.started >= ourStart && hasVariable(row, this.#mark))),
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
        // It ended after we looked.
      }
    }
  }

  /** The same search for a watchdog, whose `$1` is the first group. Each is frozen as it is found, so none gets away. */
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
  marked=$(grep -l ${this.#mark}= /proc/[0-9]*/environ)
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
