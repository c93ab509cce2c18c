import {AuditRecords} from '../../../sources/audit/audit-records.js';
import {holdsAuditJson, holdsAuditYaml} from '../../../sources/audit/detect.js';
import {JsonRecords} from '../../../sources/files/json-records.js';
import {YamlRecords} from '../../../sources/files/yaml-records.js';
import {FileSource} from '../file-source.js';
import type {InputFormat} from './reader.js';

export const auditLog: InputFormat = {
  unreadableNote: 'Writes there are not counted.',
  open(head, {name, evidence, unreadable}) {
    const yaml = holdsAuditYaml(head);
    if (!yaml && !holdsAuditJson(head)) return undefined;
    const source = new FileSource(evidence, 'audit', name);
    let lastAt: number | undefined;
    const listener = new AuditRecords({
      event(at, write) {
        source.cover(at);
        lastAt = at ?? lastAt;
        if (write) evidence.addWrite(at === undefined ? {...write, untimed: true} : write, lastAt);
      },
      unreadable,
    });
    const records = yaml ? new YamlRecords(listener) : new JsonRecords(listener);
    return {
      write: (text, line, more) => records.write(text, line, more),
      end() {
        records.end();
        return source.end();
      },
    };
  },
};
