import type {Json} from '../../../model/object.js';
import {mapOf} from '../../../kube/body-facts.js';
import {parseJson} from '../../files/json-records.js';
import {timeOf} from '../time.js';
import type {CloudExport} from './cloud-export.js';

/** Azure Monitor: AzureDiagnostics rows, storage and Event Hubs records, and the AKSAudit tables' columns. */
export const aks: CloudExport = {
  name: 'AKS',
  jsonKey: 'AuditId',
  unwrap(record) {
    const log = record.log_s ?? mapOf(record.properties).log;
    if (log !== undefined) return {event: log, at: timeOf(record.TimeGenerated ?? record.time)};
    if (record.AuditId === undefined) return undefined;
    const event = {
      auditID: record.AuditId,
      stage: record.Stage ?? 'ResponseComplete',
      verb: record.Verb,
      requestURI: record.RequestUri,
      user: dynamic(record.User),
      userAgent: record.UserAgent,
      objectRef: dynamic(record.ObjectRef),
      responseStatus: dynamic(record.ResponseStatus),
      requestObject: dynamic(record.RequestObject),
      responseObject: dynamic(record.ResponseObject),
      requestReceivedTimestamp: record.RequestReceivedTime,
      stageTimestamp: record.StageReceivedTime ?? record.TimeGenerated,
    };
    return {event};
  },
};

/** Some clients give a dynamic column as JSON text. */
function dynamic(column: Json | undefined): unknown {
  return typeof column === 'string' ? parseJson(column) : column;
}
