import { expect, onTestFinished, test } from "vitest";
import { createTestDatabase, query } from "./database";

test("a test database is migrated, durable and not in UTC", async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);

  expect(await query(url, "SELECT email FROM people")).toEqual([]);
  expect(await query(url, "SHOW fsync")).toEqual([{ fsync: "on" }]);
  expect(await query(url, "SHOW timezone")).toEqual([{ TimeZone: "Asia/Kathmandu" }]);
});
