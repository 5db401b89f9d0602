import { expect, onTestFinished, test } from "vitest";
import { createTestDatabase, query } from "@/test/database";
import { migrate, refusalToUse } from "./migrate";

async function database(options?: string): Promise<string> {
  const { url, drop } = await createTestDatabase(options);
  onTestFinished(drop);
  return url;
}

test("a database in another encoding is refused, and an empty one in UTF8 is migrated", async () => {
  const ascii = await database("TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'");
  const utf8 = await database("TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'");

  await expect(migrate(ascii)).rejects.toThrow("encoding is SQL_ASCII");
  await migrate(utf8);
  expect(await query(utf8, "SELECT email FROM people")).toEqual([]);
});

test("a database is refused once a later release has migrated it", async () => {
  const url = await database();
  await expect(migrate(url)).resolves.toBeUndefined();

  await query(
    url,
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
     VALUES ('later', '', '9999_later', now())`,
  );
  await expect(migrate(url)).rejects.toThrow(/newer than this release.*9999_later/);
});

test("a database that belongs to something else is refused in one line", async () => {
  const url = await database("TEMPLATE template0");
  await query(url, "CREATE TABLE invoices (id int)");

  await expect(migrate(url)).rejects.toThrow(/^.*holds other tables.*$/);
});

test("PostgreSQL 14 is refused, and 15 is not", () => {
  const state = { encoding: "UTF8", applied: [] };

  expect(refusalToUse({ ...state, major: 14 }, [])).toContain("PostgreSQL 14");
  expect(refusalToUse({ ...state, major: 15 }, [])).toBeUndefined();
});
