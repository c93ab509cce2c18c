import {conflict} from './conflict.js';
import {crash} from './crash.js';
import {errors} from './errors.js';
import type {FaultKind} from './fault.js';
import {hide} from './hide.js';
import {lag} from './lag.js';
import {lostReply} from './lost-reply.js';
import {oldVersion} from './old-version.js';
import {outage} from './outage.js';
import {relist} from './relist.js';
import {rival} from './rival.js';
import {slowReply} from './slow-reply.js';
import {stale} from './stale.js';

export const FAULTS = [
  lag,
  hide,
  conflict,
  lostReply,
  crash,
  outage,
  rival,
  errors,
  relist,
  stale,
  slowReply,
  oldVersion,
] as const;

/** A fault as a plan holds it. */
export type Fault = Parameters<(typeof FAULTS)[number]['arm']>[0];

export function kindOf({fault}: Fault): FaultKind<Fault> {
  return FAULTS.find(({schema}) => schema.shape.fault.value === fault) as FaultKind<Fault>;
}
