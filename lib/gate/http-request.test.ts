import fc from "fast-check";
import { expect, test } from "vitest";
import { misfitOf } from "./connector";
import { requestOf } from "./http-request";

const connector = (run, more) => ({
  ...{
    type: "t",
    url: "https://api.example.com/v1",
    encoding: "json",
    idempotency: { header: "idempotency-key" },
  },
  ...{ run: { method: "POST", path: "/", ...run }, ...more },
});
const request = (one, params) =>
  requestOf(one, one.run, { params, facts: {}, idempotencyKey: "k" });

const awkward = fc.string({
  unit: fc.constantFrom(..."./\\%2eEf?#&=+ @:;\r\n\"'[]é😀", "{params.b}", "$&"),
});
const seeded = { seed: 7, numRuns: 2000 };

test("no value changes the host, or any part of the path but its own", () => {
  const one = connector({ path: "/a/{params.a}{params.b}/z" });
  let made = 0;
  fc.assert(
    fc.property(awkward, awkward, (a, b) => {
      const { url } = request(one, { a, b });
      if (!url) return;
      made++;
      const { origin, pathname, search, hash } = new URL(url);
      expect([origin, search, hash]).toEqual(["https://api.example.com", "", ""]);
      expect(decodeURIComponent(pathname).split(/[/\\]/)).toEqual(["", "v1", "a", a + b, "z"]);
    }),
    seeded,
  );
  expect(made).toBeGreaterThan(100);
});

test("a value arrives whole in a query, a form and JSON, and adds no field", () => {
  const run = {
    query: { q: "{params.a}" },
    body: { whole: "{params.a}", inner: { part: "<{params.a}>" } },
  };
  fc.assert(
    fc.property(awkward, (a) => {
      const [json, form] = ["json", "form"].map((encoding) =>
        request(connector(run, { encoding }), { a, b: "other" }),
      );
      expect([...new URL(json.url).searchParams]).toEqual([["q", a]]);
      expect(JSON.parse(json.body)).toEqual({ whole: a, inner: { part: `<${a}>` } });
      expect([...new URLSearchParams(form.body)]).toEqual([
        ["whole", a],
        ["inner[part]", `<${a}>`],
      ]);
    }),
    seeded,
  );
});

test.for([
  [{ headers: { "x-a": "{params.a}" } }, "1\r\nx-b: 2", "1"],
  [{ body: { a: "<{params.a}>" } }, { b: 1 }, true],
  [{ body: { a: "{params.a}" } }, undefined, 0],
  [{ body: { a: "{params.a}" } }, null, [1]],
  [{ body: { a: "{params.a}" } }, { "b][c": 1 }, { b: { c: 1 } }],
  [{ path: "/{params.a?}" }, undefined, "a.b"],
])("%j refuses %j and takes %j", ([run, bad, good]) => {
  const one = connector(run, { encoding: "form" });
  expect(request(one, { a: bad })).toHaveProperty("problem");
  expect(request(one, { a: good })).toHaveProperty("url");
});

test("a lone placeholder keeps its type, and an optional one can be left out", () => {
  const one = connector({ body: { a: "{params.a}", b: "{params.b?}", text: "{ not one }" } });
  expect(request(one, { a: [1, null] }).body).toBe('{"a":[1,null],"text":"{ not one }"}');
});

test("a param may repeat the target", () => {
  const one = connector({ path: "/{target.id}" }, { target: "order" });
  const target = { type: "order", id: "1" };
  expect(misfitOf(one, { target, params: { order: "1" } })).toBeUndefined();
  expect(misfitOf(one, { target, params: { order: "2" } })).toContain("does not send this");
});

test("every param must be sent", () => {
  const one = connector({ body: { a: "{params.a.b}", c: "{params.c}" } });
  expect(misfitOf(one, { params: { a: { b: 1 }, c: { d: 1 } } })).toBeUndefined();
  for (const params of [{ a: { b: 1, x: 1 } }, { "a.b": 1 }, { x: {} }, { a: 1 }])
    expect(misfitOf(one, { params })).toContain("does not send this");
});
