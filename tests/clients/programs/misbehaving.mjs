// Node's client against a scripted server on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { inspect } from "node:util";

import { Client, JsonText, parseJson } from "hookferry-client";

/** `answer` gives a status, or [status, body, headers], or nothing to hang. */
async function serve(test, answer, options = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const call = {
      url: request.url,
      headers: request.headers,
      sent,
      body: sent && JSON.parse(sent),
    };
    const [status, body = "", headers] = [answer(call, calls.push(call))].flat();
    if (status)
      response
        .writeHead(status, headers)
        .end(body.length === undefined ? JSON.stringify(body) : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  return { client: new Client(url, "the-key\r\n", { tries: 2, ...options }), calls };
}

const failureOf = (promise) =>
  promise.then(
    () => assert.fail("it succeeded"),
    (error) => error,
  );
const results = (...statuses) => [200, { results: statuses.map((status) => ({ status })) }];
const messages = (...ids) => [200, { items: ids.map((id) => ({ id })) }];
const acknowledgedIn = (calls) => calls.filter(({ sent }) => sent).map(({ body }) => body.ids);
const idsIn = (call) => call.body.events.map(({ id }) => id);

describe("the client", { concurrency: true }, () => {
  it("repeats no call that could act twice, unless it was throttled", async (test) => {
    const { client, calls } = await serve(test, (_, n) => (n === 4 ? 429 : 503));
    await assert.rejects(client.createKey({ scopes: ["read"] }), { name: "UnavailableError" });
    await assert.rejects(client.redeliver("acme", "first", "one"));
    await assert.rejects(client.deleteWebhook("acme", "first"));
    assert.equal(calls.length, 3);
    await assert.rejects(client.testWebhook("acme", "first"));
    assert.equal(calls.length, 5);
  });

  it("admits an earlier try when a later one is refused", async (test) => {
    const problem = { code: "invalid", detail: "No.", errors: [{ field: "url" }] };
    const { client, calls } = await serve(test, (_, n) => (n === 1 ? 502 : [422, problem]));
    const error = await failureOf(client.rotateSecret("acme", "first"));
    assert.deepEqual(
      [error.status, error.code, error.errors, error.wasRepeat],
      [422, "invalid", problem.errors, true],
    );
    assert.deepEqual(
      calls.map(({ headers }) => headers["idempotency-key"]),
      [error.idempotencyKey, error.idempotencyKey],
    );
    assert.equal((await failureOf(client.getMe())).wasRepeat, false);
    assert.doesNotMatch(inspect([client, error], { showHidden: true, depth: 9 }), /the-key/);
  });

  it("takes a refusal after a throttled try for no repeat", async (test) => {
    const problem = { code: "not_found", detail: "No." };
    const { client } = await serve(test, (_, n) => (n === 1 ? 429 : [404, problem]));
    await assert.rejects(client.rotateSecret("acme", "first"), { status: 404, wasRepeat: false });
  });

  it("repeats only the failed part of a batch, and keeps ids until the outcome is known", async (test) => {
    const answers = [
      results(202, 503, 422),
      results(503),
      results(202),
      results(202, 202, 202),
      results(202),
    ];
    const { client, calls } = await serve(test, (_, n) => answers[n - 1]);
    const same = Object.freeze({ data: 1 });
    const events = [same, same, { data: 2 }];
    assert.deepEqual(await client.publishBatch(events), results(202, 503, 422)[1].results);
    await client.publishBatch([same]);
    events[2].data = 3;
    await client.publishBatch(events);
    await client.publishBatch([same]);
    const [first, second, failedOne, whole, later] = calls.map(idsIn);
    assert.deepEqual([second, failedOne, whole[0]], [[first[1]], [first[1]], first[0]]);
    assert.equal(new Set([...first, whole[1], whole[2], ...later]).size, 6);
  });

  it("forgets an id once the error's events have gone through", async (test) => {
    const { client, calls } = await serve(test, (_, n) => (n === 1 ? 500 : results(202)), {
      tries: 1,
    });
    const events = [{ data: 1 }];
    await client.publishBatch((await failureOf(client.publishBatch(events))).events);
    await client.publishBatch(events);
    const [first, second, third] = calls.flatMap(idsIn);
    assert.deepEqual([first === second, first === third], [true, false]);
  });

  it("ends on a timeout or a signal, with the id", async (test) => {
    const stop = new AbortController();
    const { client, calls } = await serve(test, () => stop.abort("enough"));
    const error = await failureOf(client.publish("acme", { data: 1 }, { signal: stop.signal }));
    assert.deepEqual(
      [error.name, error.cause, error.eventId],
      ["AbortedError", "enough", calls[0].body.id],
    );
    const hanging = await serve(test, () => {}, { timeoutMs: 20 });
    await assert.rejects(hanging.client.getMe(), {
      name: "UnavailableError",
      message: /timed out/,
    });
  });

  it("takes no other server's answer for hookferry's, and follows no redirect", async (test) => {
    for (const answer of [
      [200, "<html>"],
      [200, { hello: 1 }],
      [404, { message: "?" }],
      204,
      [307, "", { Location: "/else" }],
    ]) {
      const { client, calls } = await serve(test, () => answer);
      await assert.rejects(client.publish("acme", { data: 1 }), { name: "WrongUrlError" });
      await assert.rejects(client.publishBatch([{ data: 1 }]), { name: "WrongUrlError" });
      await assert.rejects(client.listKeys().all(), { name: "WrongUrlError" });
      assert.equal(calls.length, 3);
    }
  });

  it("reads past an empty page, and no further than it is asked", async (test) => {
    const pages = [
      { items: [], next_cursor: "a+b" },
      { items: [1, 2], next_cursor: "c" },
    ];
    const { client, calls } = await serve(test, (_, n) => [200, pages[n - 1]]);
    for await (const item of client.listEvents("acme", { type: "a/b", since: undefined }))
      if (item === 2) break;
    assert.deepEqual(
      calls.map(({ url }) => url.split("?")[1]),
      ["type=a%2Fb", "type=a%2Fb&cursor=a%2Bb"],
    );
  });

  it("sends nothing that would name another object or lose a value", async (test) => {
    const { client, calls } = await serve(test, () => 204);
    for (const id of ["..", "a/b", "", "a\n", undefined, 7]) {
      await assert.rejects(client.deleteWebhook("acme", id), { name: "BadIdError" });
    }
    await assert.rejects(client.revokeSessions("acme", { user_id: undefined }), {
      name: "BadIdError",
    });
    for (const data of [NaN, [Infinity], new Map([[1, 2]]), { a: new Set() }]) {
      await assert.rejects(client.publish("acme", { type: "a.b", data }), TypeError);
    }
    assert.throws(() => new JsonText('1,"spam":true'), SyntaxError);
    assert.throws(() => new JsonText('"\ud83d"'), SyntaxError);
    assert.equal(calls.length, 0);
    for (const url of [
      undefined,
      "localhost:3000",
      "http://api.example",
      "https://me:pw@api.example",
      "https://api.example?a",
    ]) {
      assert.throws(() => new Client(url, "key"), { name: "WrongUrlError" });
    }
    assert.throws(
      () => new Client("https://api.example", "top\nsecret"),
      /^ClientError: The key is empty/,
    );
  });

  it("polls through an outage, until it is refused", async (test) => {
    const revoked = [401, { code: "unauthorized", detail: "No." }];
    const answers = [503, messages(), messages("a"), 503, [200, {}], revoked];
    const { client, calls } = await serve(test, (_, n) => answers[n - 1], { tries: 1 });
    const [handled, warnings] = [[], []];
    const options = { longestPauseMs: 1, warn: (line) => warnings.push(line) };
    const loop = client.poll("acme", "inbox", ({ id }) => handled.push(id), options);
    await assert.rejects(loop, { name: "RefusedError" });
    assert.deepEqual([handled, acknowledgedIn(calls), warnings.length], [["a"], [["a"], ["a"]], 2]);
  });

  it("stops polling during a call, and hides no handler's error", async (test) => {
    const stop = new AbortController();
    const hanging = await serve(test, () => stop.abort());
    await hanging.client.poll("acme", "inbox", assert.fail, {
      signal: stop.signal,
      warn: assert.fail,
    });

    const { client, calls } = await serve(
      test,
      (_, n) => (n === 1 ? messages("a", "b", "c") : 503),
      { tries: 1 },
    );
    const warnings = [];
    const handler = async ({ id }) => assert.notEqual(id, "b");
    const loop = client.poll("acme", "inbox", handler, { warn: (line) => warnings.push(line) });
    await assert.rejects(loop, { name: "AssertionError" });
    assert.deepEqual(acknowledgedIn(calls), [["a"]]);
    assert.match(warnings[0], /may come again/);
  });

  it("keeps numbers and text apart, in any JSON", async (test) => {
    const tokens =
      '[9007199254740992,-9007199254740993,0.12345678901234567890,12345678901234567e2,"\\\\",1e-12345678901234567]';
    assert.deepEqual(parseJson(tokens), [
      2n ** 53n,
      -(2n ** 53n) - 1n,
      0.12345678901234568,
      12345678901234567e2,
      "\\",
      0,
    ]);
    assert.deepEqual(Object.entries(parseJson('{"__proto__":12345678901234567890}')), [
      ["__proto__", 12345678901234567890n],
    ]);
    const quotes = '"'.repeat(2 ** 21);
    assert.deepEqual(parseJson(`[${JSON.stringify(quotes)},${10n ** 20n}]`), [quotes, 10n ** 20n]);

    const { client, calls } = await serve(test, () => [202, { id: "one" }]);
    BigInt.prototype.toJSON = function () {
      return Number(this);
    };
    await client.publish("acme", {
      id: "one",
      data: [2n ** 64n, new JsonText('"$&"'), new Date(0)],
    });
    assert.equal(
      calls[0].sent,
      '{"id":"one","data":[18446744073709551616,"$&","1970-01-01T00:00:00.000Z"]}',
    );
  });
});

// Apart from the others, because it moves the clock.
it("fetches again what has grown old behind a slow handler", async (test) => {
  const answers = [messages("a", "b"), [200, {}], messages("b"), [200, {}]];
  const { client, calls } = await serve(test, (_, n) => answers[n - 1]);
  const [stop, handled] = [new AbortController(), []];
  test.mock.method(performance, "now", () => 60_000 * handled.length);
  const handler = ({ id }) => handled.push(id) === 2 && stop.abort();
  await client.poll("acme", "inbox", handler, { signal: stop.signal });
  assert.deepEqual(acknowledgedIn(calls), [["a"], ["b"]]);
});
