// The loop that takes a poll webhook's messages.

import { AbortedError, ClientError, UnavailableError } from "./errors.js";
import type { MessageOut } from "./models.js";
import { pauseAfter } from "./pausing.js";
import type { Routes } from "./routes.js";

/** Messages not handled by then are fetched again, as a signature lasts only five minutes. */
const FRESH_MS = 30_000;

export type Handler = (message: MessageOut) => unknown;

export interface PollOptions {
  /** Stops the loop, once the handler has finished the message that it has. */
  signal?: AbortSignal | undefined;
  /** The most messages that one call fetches. By default, 25. */
  limit?: number;
  /** How far pauses grow while nothing waits or the API is unavailable. By default, 5,000. */
  longestPauseMs?: number;
  /** Is told of each failure that the loop outlasts. By default, `console.warn`. */
  warn?: (message: string) => void;
}

export async function poll(
  client: Routes,
  workspace: string,
  webhook: string,
  handler: Handler,
  { signal, limit = 25, longestPauseMs = 5000, warn = console.warn }: PollOptions,
): Promise<void> {
  const isStopped = () => signal?.aborted === true;
  /** What the handler has finished, and the API does not know of yet. */
  let finished: string[] = [];

  async function acknowledge(until?: AbortSignal): Promise<void> {
    if (finished.length === 0) return;
    await client.acknowledgeMessages(workspace, webhook, { ids: finished }, { signal: until });
    finished = [];
  }

  async function nextMessages(): Promise<MessageOut[]> {
    try {
      await acknowledge(signal);
      return (await client.listMessages(workspace, webhook, { limit }, { signal })).items;
    } catch (error) {
      if (error instanceof UnavailableError)
        warn(`Polling goes on after a failure. ${error.message}`);
      else if (!(error instanceof AbortedError)) throw error;
      return [];
    }
  }

  try {
    for (let idleRounds = 0; !isStopped();) {
      const messages = await nextMessages();
      idleRounds = messages.length === 0 ? idleRounds + 1 : 0;
      if (idleRounds > 0) await pauseAfter(idleRounds, longestPauseMs, signal);
      const staleAt = performance.now() + FRESH_MS;
      for (const message of messages) {
        if (isStopped() || performance.now() > staleAt) break;
        const { id } = message; // The handler may change the message.
        await handler(message);
        finished.push(id);
      }
    }
  } finally {
    await acknowledge().catch((error: unknown) => {
      // It must not hide the error that ended the loop.
      if (!(error instanceof ClientError)) throw error;
      warn(`${finished.length} handled messages may come again. ${error.message}`);
    });
  }
}
