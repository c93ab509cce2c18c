import {auditLog} from './audit-log.js';
import {controllerLog} from './controller-log.js';
import type {Format} from './reader.js';
import {recording} from './recording.js';

/** The first to accept a file reads it. A controller's log can look like anything, so it comes last. */
export const FORMATS: readonly Format[] = [recording, auditLog, controllerLog];
