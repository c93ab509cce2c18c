import {AuditRecords} from '../../../sources/audit/audit-records.js';
import {holdsAuditJson, holdsAuditYaml} from '../../../sources/audit/detect.js';
import {JsonRecords} from '../../../sources/files/json-records.js';
import {YamlRecords} from '../../../sources/files/yaml-records.js';
import type {InputFormat} from './reader.js';

export const auditLog: InputFormat = {
  unreadableNote: 'Writes there are not counted.',
  open(head, {name, evidence, unreadable}) {
    const yaml = holdsAuditYaml(head);
    if (!yaml && !holdsAuditJson(head)) return undefined;
    let recognised = false;
    let lastAt: number | undefined;
    const listener = new AuditRecords({
      event(at, write) {
        recognised = true;
        if (at !== undefined) evidence.cover((lastAt = at));
        if (write) evidence.addWrite(at === undefined ? {...write, untimed: true} : write, lastAt);
      },
      unreadable,
    });
    const records = yaml ? new YamlRecords(listener) : new JsonRecords(listener);
    return {
      write: (text, line, more) => records.write(text, line, more),
      end() {
        records.end();
        if (recognised) evidence.sources.push({type: 'source', name: 'audit', coverage: 'exact', detail: name});
        return recognised;
      },
    };
  },
};
