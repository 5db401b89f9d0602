import { afterEach, beforeEach, expect, test } from "vitest";
import { ShopRefusal } from "./client";
import { startShop, type RunningShop } from "./server";

const refund = { order: "1234", amount: "25.00", currency: "USD" };

let shop: RunningShop;
beforeEach(async () => void (shop = await startShop()));
afterEach(() => shop.close());

test("a refund enters the ledger and changes the order's facts", async () => {
  expect(await shop.orderFacts("1234")).toEqual({ version: 7, refunded: false, paid: "25.00" });
  await shop.refund(refund, { ifVersion: 7 });

  expect(await shop.orderFacts("1234")).toEqual({ version: 8, refunded: true, paid: "25.00" });
  expect(await shop.refunds("1234")).toMatchObject([refund]);
  expect(await shop.refunds("1288")).toEqual([]);
});

test("an idempotency key stands for one refund", async () => {
  const conditions = { idempotencyKey: "one", ifVersion: 7 };
  const first = await shop.refund(refund, conditions);

  expect(await shop.refund(refund, conditions)).toEqual(first);
  await expect(shop.refund({ ...refund, amount: "9.00" }, conditions)).rejects.toThrow(ShopRefusal);
  expect(await shop.refunds()).toHaveLength(1);
});

test("another key with no version refunds again", async () => {
  await shop.refund(refund, { idempotencyKey: "one" });
  await shop.refund(refund, { idempotencyKey: "two" });

  expect(await shop.refunds("1234")).toHaveLength(2);
});

test("a conditional refund needs the order's present version", async () => {
  const { id } = await shop.addOrder();
  await shop.touch(id);

  await expect(shop.refund({ ...refund, order: id }, { ifVersion: 1 })).rejects.toThrow(
    "at version 2, not 1",
  );
  await shop.refund({ ...refund, order: id }, { ifVersion: 2 });
  expect(await shop.refunds(id)).toHaveLength(1);
});

test("an unknown order and a malformed amount are refused by name", async () => {
  await expect(shop.refund({ ...refund, order: "9" })).rejects.toThrow("There is no order 9.");
  await expect(shop.refund({ ...refund, amount: "lots" })).rejects.toThrow("amount");
  expect(await shop.refunds()).toEqual([]);
});

test("an update changes every record or none", async () => {
  const fresh = { id: "storefront", before: { release: "2.3.1" }, after: { release: "2.4.0" } };
  const outdated = { ...fresh, id: "search" };

  await expect(shop.update("services", [fresh, outdated])).rejects.toThrow("search has changed");
  expect((await shop.records("services")).get("storefront")).toEqual(fresh.before);
  await shop.update("services", [fresh]);
  expect((await shop.records("services")).get("storefront")).toEqual(fresh.after);
});

test("the page shows what an agent wrote as text", async () => {
  await shop.refund({ ...refund, to: "<script>alert(1)</script>" });
  await shop.append("drafts", { about: "1234", text: "<script>draft</script>" });
  const page = await (await fetch(shop.url)).text();

  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).toContain("&lt;script&gt;draft");
  expect(page).not.toContain("<script>");
});
