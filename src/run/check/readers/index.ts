import {auditLog} from './audit-log.js';
import {controllerLog} from './controller-log.js';
import type {InputFormat} from './reader.js';
import {recording} from './recording.js';

/** The first format that accepts a file reads it. A controller's log can look like anything, so it comes last. */
export const INPUT_FORMATS: readonly InputFormat[] = [recording, auditLog, controllerLog];
