import {z} from 'zod';

const LATEST_DATE = 8.64e15;

/** A time in epoch milliseconds, within the range of a Date. */
export const epochMs = z.number().min(-LATEST_DATE).max(LATEST_DATE);
