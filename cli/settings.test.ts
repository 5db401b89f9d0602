import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "./package-root";
import { readSettings } from "./settings";

test("unset or empty, the settings keep to this machine and out of the checkout", () => {
  const settings = readSettings({ PORT: "", DATABASE_URL: "", COUNTERSIGN_DATA_DIR: "" });

  expect(settings).toMatchObject({ host: "127.0.0.1", port: 4300, url: "http://localhost:4300" });
  expect(settings.databaseUrl).toBeUndefined();
  expect(settings.dataFolder).not.toContain(join(packageRoot, "/"));
});

test("the public URL follows the port unless it is given", () => {
  expect(readSettings({ PORT: "8080" }).url).toBe("http://localhost:8080");
  expect(readSettings({ COUNTERSIGN_URL: "https://Example.com:443/" }).url).toBe(
    "https://example.com",
  );
});

test.for([
  ["PORT", "0", "1"],
  ["PORT", "65536", "65535"],
  ["PORT", "1e3", "1000"],
  ["COUNTERSIGN_HOST", "http://localhost", "localhost"],
  ["COUNTERSIGN_HOST", "[::]", "::"],
  ["COUNTERSIGN_URL", "example.com:8443", "https://example.com:8443"],
  ["COUNTERSIGN_URL", "https://example.com/gate", "https://example.com/"],
  ["COUNTERSIGN_URL", "https://me:pass@example.com", "https://example.com"],
  ["COUNTERSIGN_ALLOW_PRIVATE", "http://mail.internal", "mail.internal, 10.1.0.0/16 ::1"],
  ["COUNTERSIGN_SECRET", "s".repeat(31), "s".repeat(32)],
  ["DATABASE_URL", "mysql://localhost/db", "postgres://localhost/db"],
  ["DATABASE_URL", "postgresql://me:a/b@localhost/db", "postgresql://me:a%2Fb@localhost/db"],
])("%s refuses %s and takes %s", ([name, bad, good]) => {
  expect(() => readSettings({ [name]: bad })).toThrow(`${name} must be`);
  expect(() => readSettings({ [name]: good })).not.toThrow();
});
