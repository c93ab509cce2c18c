/** One declaration gives a flag, its help, its key in reconcile.yaml and its option in the library. */
export interface Option {
  summary: string;
  /** Text by default. */
  type?: 'boolean' | 'integer';
  /** What stands for the value in help, as in `--config=FILE`. Completion goes by it too. */
  placeholder?: string;
  /** By default, the key in kebab-case. */
  flag?: string;
  char?: string;
  /** The heading that it has in help. */
  group?: string;
  /** It takes several values: by repeating the flag or, with `commas`, as `A,B` too. */
  list?: 'repeated' | 'commas';
  /** It also has a `--no-` flag. */
  negatable?: true;
  min?: number;
  /** The first is the default. */
  choices?: readonly string[];
  /** Why a text is not a valid value, as a full sentence. */
  problem?: (text: string) => string | undefined;
  /** Removes from a value what must be neither used, printed nor saved. */
  sanitize?: (text: string) => string;
  /** What a replay command and `--save-config` write in place of a value that the run itself needs whole. */
  redact?: (text: string) => string;
  /** In reconcile.yaml, a value of this sort is relative to the file's folder. */
  relative?: 'path' | 'chart' | 'log' | 'plan' | 'shell';
  /** `false`: it is no key of reconcile.yaml. `unsaved`: it is one, but `--save-config` leaves it out. */
  inFile?: false | 'unsaved';
  /**
   * A reconcile.yaml may set it just by being in the current folder. Leave this out if the option can run a program (as
   * a kubeconfig can), send credentials elsewhere, change who the user is, or overwrite a file.
   */
  harmless?: true;
  /** `omit`: a replay command leaves the flag out. `clear`: it also overrides the file's key, with `--flag=`. */
  replay?: 'omit' | 'clear';
}

/** By key, in camelCase. */
export type OptionTable = Record<string, Option>;

type ValueOf<Declared> = Declared extends {type: 'boolean'}
  ? boolean
  : Declared extends {type: 'integer'}
    ? number
    : Declared extends {choices: ReadonlyArray<infer Choice>}
      ? Choice
      : string;

/** As users write them in reconcile.yaml or for the library, where a list of one needs no brackets. */
export type Written<Table> = {
  -readonly [Key in keyof Table]?: Table[Key] extends {list: string}
    ? ValueOf<Table[Key]> | Array<ValueOf<Table[Key]>>
    : ValueOf<Table[Key]>;
};

/** Valid values, with every list an array. Durations are still text. */
export type Values<Table> = {
  -readonly [Key in keyof Table]?: Table[Key] extends {list: string} ? Array<ValueOf<Table[Key]>> : ValueOf<Table[Key]>;
};

/** How a message spells an option: as its key, or as its flag. */
export type NameOf = (key: string) => string;

export function flagOf(key: string, option?: Option): string {
  return option?.flag ?? key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Those of the `written` keys that the table declares, with each value passed through `convert`. */
export function valuesOf<Table extends OptionTable>(
  table: Table,
  written: object,
  convert: (text: string, option: Option) => string = (text) => text,
): Values<Table> {
  const entries = Object.entries(table).flatMap(([key, option]) => {
    const value = (written as Record<string, unknown>)[key];
    const one = (each: unknown): unknown =>
      typeof each === 'string' ? convert(option.sanitize?.(each) ?? each, option) : each;
    return value === undefined ? [] : [[key, option.list ? [value].flat().map(one) : one(value)]];
  });
  return Object.fromEntries(entries) as Values<Table>;
}
