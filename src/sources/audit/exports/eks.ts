import {timeOf} from '../time.js';
import type {CloudExport} from './cloud-export.js';

/** CloudWatch: log events, subscription batches, and Logs Insights results as objects or as rows of cells. */
export const eks: CloudExport = {
  name: 'EKS',
  unwrap(record) {
    const message = record.message ?? record['@message'];
    const time = record.timestamp ?? record['@timestamp'];
    if (message !== undefined) return {event: message, at: typeof time === 'number' ? time : timeOf(time)};
    if (typeof record.field !== 'string' || !('value' in record)) return undefined;
    return record.field === '@message' ? {event: record.value} : {};
  },
};
