/** Ends the trials early, for a reason that is already in the history. */
export class Halted extends Error {}
