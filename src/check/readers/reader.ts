import type {Evidence} from '../evidence.js';

/** Reads one file into the evidence. */
export interface Reader {
  write(text: string, lineNumber: number, more: boolean): void;
  /** Whether it recognised anything. */
  end(): boolean;
}

export interface FileContext {
  name: string;
  evidence: Evidence;
  unreadable: (text: string, lineNumber: number) => void;
}

export interface Format {
  /** What lines that can't be read mean for the result. */
  loss: string;
  /** Whether they rule out a pass. */
  lossIsInconclusive?: true;
  /** Gives no reader if the start of the file is not of this format. */
  open(head: string, file: FileContext): Reader | undefined;
}
