import type {Evidence} from '../evidence.js';

/** Reads one file into the evidence. */
interface Reader {
  write(text: string, lineNumber: number, more: boolean): void;
  /** Whether it recognised anything. */
  end(): boolean;
}

interface FileContext {
  name: string;
  evidence: Evidence;
  unreadable: (text: string, lineNumber: number) => void;
}

export interface InputFormat {
  /** Tells the user what unreadable lines mean for the result. */
  unreadableNote: string;
  /** Whether they rule out a pass. */
  unreadableIsInconclusive?: true;
  /** Returns undefined if the start of the file is not in this format. */
  open(head: string, file: FileContext): Reader | undefined;
}
