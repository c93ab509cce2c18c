/** A flag that may be given again, and that takes one word each time: the next may be an argument. */
export const repeatable = {multiple: true, multipleNonGreedy: true} as const;
