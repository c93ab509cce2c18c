/** A trial has nothing that it may act on. */
export class Skipped extends Error {}
