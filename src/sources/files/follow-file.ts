import {open, stat, type FileHandle} from 'node:fs/promises';
import {setTimeout as sleep} from 'node:timers/promises';
import type {UserError} from '../../model/user-error.js';
import {LineReader, type OnLine} from './line-reader.js';
import {openRegularFile, unreadable} from './read-head.js';

export interface FollowOptions {
  /** Names the file in messages: `audit log`. */
  what: string;
  onLine: OnLine;
  /** The lines in this many bytes before the present end are delivered too. */
  recentBytes?: number;
  /** The file can no longer be read. Without this listener, `close()` throws the error. */
  onError?: (error: UserError) => void;
}

export interface Follower {
  /** Delivers every whole line written so far, then stops. */
  close(): Promise<void>;
}

/** Polled, because change notifications don't cross network and container mounts, where logs often are. */
const POLL_MS = 50;

/** Delivers each line that is finished from now on, through rotation and truncation, as `tail -F` does. */
export async function followFile(path: string, {what, onLine, onError, recentBytes}: FollowOptions): Promise<Follower> {
  let file = await openRegularFile(path, what);
  let reader = new LineReader(file);
  try {
    await reader.read(undefined, recentBytes);
    if (recentBytes) await reader.read(onLine);
  } catch (error) {
    await file.close();
    throw unreadable(path, what, error);
  }

  async function catchUp(): Promise<void> {
    // Check for rotation before reading, so that the old file is read after its last line was written.
    const next = await openRotated(path, file);
    await reader.read(onLine);
    if (!next) return;
    reader.flush(onLine);
    await file.close();
    file = next;
    reader = new LineReader(file);
    await reader.read(onLine);
  }

  let closing = false;
  async function follow(): Promise<UserError | undefined> {
    try {
      while (!closing) {
        await sleep(POLL_MS);
        await catchUp();
      }
      await catchUp();
    } catch (error) {
      // Anything but a failed system call is a listener's bug.
      if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
      const failure = unreadable(path, what, error);
      if (!onError) return failure;
      onError(failure);
    } finally {
      await file.close();
    }
    return undefined;
  }

  const ended = follow();
  return {
    async close() {
      closing = true;
      const failure = await ended;
      if (failure) throw failure;
    },
  };
}

/**
 * Opens the new file at `path` after a rotation. An empty one is ignored, since the writer may still be using the old
 * file.
 */
async function openRotated(path: string, file: FileHandle): Promise<FileHandle | undefined> {
  try {
    const [named, held] = await Promise.all([stat(path), file.stat()]);
    const replaced = named.ino !== held.ino || named.dev !== held.dev;
    return replaced && named.size > 0 ? await open(path, 'r') : undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
