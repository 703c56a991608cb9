// Sends a call, tries it again while that is safe, and reads its answer.

import {
  AbortedError,
  BadIdError,
  ClientError,
  RefusedError,
  UnavailableError,
  WrongUrlError,
  carrying,
  notHookferry,
} from "./errors.js";
import { randomHex } from "./ids.js";
import { parseJson, stringifyJson } from "./json.js";
import { type AnyPage, Listing } from "./listing.js";
import type { ProblemOut } from "./models.js";
import { afterOrOnAbort, pauseAfter } from "./pausing.js";

const LONGEST_PAUSE_MS = 10_000;
const LOOPBACK = /^(localhost|\[::1\]|127(\.\d+){3})$/;
const VISIBLE_ASCII = /^[!-~]+$/;

export interface ClientOptions {
  /** How often a call that is safe to repeat is tried. By default, 4. */
  tries?: number;
  /** How long each try may take. By default, 35,000. */
  timeoutMs?: number;
}

export interface CallOptions {
  /** Ends the call and its retries with an AbortedError. */
  signal?: AbortSignal | undefined;
}

export interface OnceOptions extends CallOptions {
  /** Makes the call safe to repeat. By default it is random, and an error carries it. */
  idempotencyKey?: string | undefined;
}

export interface RequestOptions extends CallOptions {
  body?: unknown;
  query?: Record<string, string | number | boolean | null | undefined>;
  /** Says that a POST or DELETE does no harm if it arrives twice. */
  repeatable?: boolean;
  /** Give one only to a route that honours it, since the call is then repeated. */
  idempotencyKey?: string | undefined;
}

/** API Gateway turned the call away before any function saw it. */
class ThrottledError extends UnavailableError {}

export class Transport {
  readonly url: string;
  protected readonly userAgent: string = "";
  readonly #token: string;
  readonly #tries: number;
  readonly #timeoutMs: number;

  /** Takes `undefined` as `process.env` gives it, and refuses it by name. */
  constructor(url: string | undefined, token: string | undefined, options: ClientOptions = {}) {
    this.url = baseUrl(url ?? "");
    this.#token = token?.trim() ?? "";
    if (!VISIBLE_ASCII.test(this.#token)) {
      throw new ClientError("The key is empty, or holds characters that no key has.");
    }
    this.#tries = options.tries ?? 4;
    this.#timeoutMs = options.timeoutMs ?? 35_000;
    if (!(this.#tries >= 1)) throw new RangeError("tries must be at least 1");
  }

  /** Every item of any list. */
  items<Item = unknown, Page extends AnyPage<Item> = AnyPage<Item>>(
    path: string,
    options: Pick<RequestOptions, "query" | "signal"> = {},
  ): Listing<Item, Page> {
    return new Listing(async (cursor) => {
      const query = cursor ? { ...options.query, cursor } : { ...options.query };
      const page = await this.request<Page | undefined>("GET", path, { ...options, query });
      if (!Array.isArray(page?.items)) throw notHookferry(this.url, "no field items");
      return page;
    });
  }

  /** The answer to any call. A failed POST or DELETE is sent again only as the options allow. */
  async request<Answer = unknown>(
    method: string,
    path: string,
    options: RequestOptions = {},
  ): Promise<Answer> {
    const { body, query = {}, repeatable, idempotencyKey, signal } = options;
    const headers: Record<string, string> = {
      Authorization: `Bearer ${this.#token}`,
      "Content-Type": "application/json",
      "User-Agent": this.userAgent,
    };
    if (idempotencyKey !== undefined) {
      if (!VISIBLE_ASCII.test(idempotencyKey)) {
        throw new BadIdError(`${JSON.stringify(idempotencyKey)} cannot be an idempotency key.`);
      }
      headers["Idempotency-Key"] = idempotencyKey;
    }
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const init = { method, headers, body: body === undefined ? null : stringifyJson(body) };
    const isSafe = repeatable || idempotencyKey || ["GET", "PUT", "PATCH"].includes(method);
    const send = () => this.#send(url, init, signal);
    return (await this.retry(send, isSafe ? UnavailableError : ThrottledError, signal)) as Answer;
  }

  /** A generated method's call. */
  protected async call<Answer>(
    method: string,
    path: string,
    options: RequestOptions,
  ): Promise<Answer> {
    for (const [name, value] of Object.entries(options.query ?? {})) {
      // Left out of the query, a `user_id` that is undefined would sign everyone out.
      if ((value === undefined || value === null) && method !== "GET") {
        throw new BadIdError(
          `${name} is ${String(value)}. Give a value, or leave it out to mean all.`,
        );
      }
    }
    return this.request(method, path, options);
  }

  /** Like `call`, for a route that honours `Idempotency-Key`. */
  protected async callOnce<Answer>(
    method: string,
    path: string,
    options: RequestOptions,
  ): Promise<Answer> {
    const idempotencyKey = options.idempotencyKey ?? randomHex();
    return carrying({ idempotencyKey }, () =>
      this.call(method, path, { ...options, idempotencyKey }),
    );
  }

  /** Calls again after that error. A refusal says whether an earlier try may have acted. */
  protected async retry<T>(
    call: () => Promise<T>,
    on: new () => Error,
    signal: AbortSignal | undefined,
  ): Promise<T> {
    let wasSeen = false;
    for (let tries = 1; ; tries++) {
      try {
        return await call();
      } catch (error) {
        if (error instanceof RefusedError) error.wasRepeat ||= wasSeen;
        if (!(error instanceof on) || tries >= this.#tries) throw error;
        wasSeen ||= !(error instanceof ThrottledError);
      }
      await pauseAfter(tries, LONGEST_PAUSE_MS, signal);
    }
  }

  async #send(url: URL, init: RequestInit, signal: AbortSignal | undefined): Promise<unknown> {
    const deadline = new AbortController();
    const callOff = afterOrOnAbort(this.#timeoutMs, signal, () => {
      deadline.abort(new Error(`timed out after ${this.#timeoutMs} ms`));
    });
    let status: number, text: string;
    try {
      signal?.throwIfAborted();
      const answer = await fetch(url, { ...init, redirect: "manual", signal: deadline.signal });
      [status, text] = [answer.status, await answer.text()];
    } catch (cause) {
      if (signal?.aborted)
        throw new AbortedError("The call was aborted.", { cause: signal.reason });
      throw new UnavailableError(`No answer from ${this.url}: ${rootCause(cause)}.`, { cause });
    } finally {
      callOff();
    }
    if (status === 204) return undefined;
    const answer = objectIn(text);
    if (status >= 300) throw this.#failure(status, answer ?? {});
    if (!answer) throw notHookferry(this.url, "no JSON object");
    return answer;
  }

  #failure(status: number, { code, detail, errors }: Partial<ProblemOut>): ClientError {
    if (code && detail) {
      return status < 500
        ? new RefusedError(status, code, detail, errors ?? [])
        : new UnavailableError(detail);
    }
    if (status === 429) {
      return new ThrottledError(`${this.url} is getting too many calls. Try again later.`);
    }
    if (status >= 500)
      return new UnavailableError(`${this.url} failed with HTTP ${status}. Try again.`);
    if (status === 413) return new RefusedError(status, "too_large", "The request is too large.");
    return notHookferry(this.url, `HTTP ${status}`);
  }
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // Only a URL with no user, query or fragment is its origin and its path.
  if (!url || url.href !== url.origin + url.pathname || !/^https?:$/.test(url.protocol)) {
    throw new WrongUrlError(
      "The API's URL must start with https:// and a host, and have no user or query.",
    );
  }
  if (url.protocol !== "https:" && !LOOPBACK.test(url.hostname)) {
    throw new WrongUrlError("The API's URL must start with https://, to keep the key secret.");
  }
  return url.href.replace(/\/+$/, "");
}

function objectIn(text: string): object | undefined {
  try {
    const value = parseJson(text);
    return typeof value === "object" && value && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Such as "connect ECONNREFUSED", where fetch itself says only "fetch failed". */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message;
}
