import type {Json} from '../../../model/object.js';
import {parseJson} from '../../files/json-records.js';
import type {CloudExport} from './cloud-export.js';

/** Azure Monitor: the columns of the AKSAudit tables. */
export const aks: CloudExport = {
  key: 'AuditId',
  toEvent(record) {
    return {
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
  },
};

/** Some clients give a dynamic column as JSON text. */
function dynamic(column: Json | undefined): Json | undefined {
  return typeof column === 'string' ? (parseJson(column) as Json | undefined) : column;
}
