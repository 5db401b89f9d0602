import { randomUUID } from "node:crypto";
import pg from "pg";

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** A database of one's own: a copy of the migrated template, unless `options` say otherwise. */
export async function createTestDatabase(options = "TEMPLATE countersign"): Promise<TestDatabase> {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(urlOf("postgres"), `CREATE DATABASE ${name} ${options}`);
  return {
    url: urlOf(name),
    drop: async () => {
      await query(urlOf("postgres"), `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    },
  };
}

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

function urlOf(database: string): string {
  const template = process.env.COUNTERSIGN_TEST_TEMPLATE;
  if (!template) throw new Error("No test cluster is running. Use Vitest or Playwright.");
  return Object.assign(new URL(template), { pathname: database }).href;
}
