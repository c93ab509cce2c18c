import {z} from 'zod';
import type {Option, OptionTable, Written} from '../options/option.js';

export const text = z.string().regex(/\S/, 'is blank. Give it a value, or remove it');

export function integer(least: number): z.ZodInt {
  return z.int().min(least, `must be at least ${least}`);
}

export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> {
  return z.union([item, z.array(item)]);
}

/** `problemWith` gives the words that follow the key's name in the message. */
export function checked(problemWith: (value: string) => string | undefined): z.ZodString {
  return text.superRefine((value, context) => {
    const message = problemWith(value);
    if (message) context.addIssue({code: 'custom', message});
  });
}

type Shape<Table> = {[Key in keyof Table]: z.ZodOptional<z.ZodType<NonNullable<Written<Table>[Key]>>>};

/** An optional key for each option. */
export function shapeOf<Table extends OptionTable>(table: Table): Shape<Table> {
  const entries = Object.entries(table).map(([key, option]) => {
    const one = schemaOf(option);
    return [key, (option.list ? oneOrMore(one) : one).describe(option.summary).optional()];
  });
  return Object.fromEntries(entries) as Shape<Table>;
}

function schemaOf({type, min = 0, choices, problem}: Option): z.ZodType {
  if (type === 'boolean') return z.boolean();
  if (type === 'integer') return integer(min);
  if (choices) return z.enum(choices);
  return problem ? checked((value) => problem(value)?.replace(/^/, 'is invalid: ')) : text;
}
