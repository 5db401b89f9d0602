import { resolve } from "node:path";
import { z } from "zod";
import { Fault } from "@/lib/platform/fault";
import { defaultDataFolder, shortestSecret } from "./data-folder";

export interface Settings {
  host: string;
  port: number;
  url: string;
  dataFolder: string;
  databaseUrl: string | undefined;
  secret: string | undefined;
  allowPrivate: string[];
  metricsToken: string | undefined;
  logLevel: string | undefined;
}

type Environment = Record<string, string | undefined>;

function isOrigin(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.parse(text)?.href === `${URL.parse(text)?.origin}/`;
}

function isPostgresUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//.test(text) && URL.canParse(text);
}

const schema = z.object({
  PORT: z.string().regex(/^\d+$/).transform(Number).pipe(z.int().min(1).max(65535)).default(4300),
  COUNTERSIGN_HOST: z.union([z.ipv4(), z.ipv6(), z.hostname()]).default("127.0.0.1"),
  COUNTERSIGN_URL: z.string().refine(isOrigin).optional(),
  COUNTERSIGN_DATA_DIR: z.string().default(defaultDataFolder),
  COUNTERSIGN_SECRET: z.string().min(shortestSecret).optional(),
  DATABASE_URL: z.string().refine(isPostgresUrl).optional(),
  COUNTERSIGN_ALLOW_PRIVATE: z
    .string()
    .transform((list): string[] => list.toLowerCase().match(/[^\s,]+/g) ?? [])
    .pipe(z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.hostname()])))
    .default([]),
  COUNTERSIGN_METRICS_TOKEN: z
    .string()
    .regex(/^[!-~]{16,}$/)
    .optional(),
  COUNTERSIGN_LOG_LEVEL: z.enum(["debug", "info", "warn", "error"]).optional(),
});

// No message repeats the value, which may hold a password.
const expected: Record<keyof typeof schema.shape, string> = {
  PORT: "a whole number from 1 to 65535",
  COUNTERSIGN_HOST: "an address to listen on, such as 127.0.0.1 or 0.0.0.0",
  COUNTERSIGN_URL: "an origin with no path, such as https://approvals.example.com",
  COUNTERSIGN_DATA_DIR: "the path of a folder",
  COUNTERSIGN_SECRET: `at least ${shortestSecret} characters long, such as the output of \`openssl rand -hex 32\``,
  DATABASE_URL:
    "like postgresql://user:password@host:5432/database, with special characters percent-encoded",
  COUNTERSIGN_ALLOW_PRIVATE:
    "host names, addresses or ranges with commas between, such as mail.internal,10.1.0.0/16",
  COUNTERSIGN_METRICS_TOKEN:
    "at least 16 characters with no spaces, such as the output of `openssl rand -hex 32`",
  COUNTERSIGN_LOG_LEVEL: "debug, info, warn or error",
};

/** An empty setting counts as unset. */
export function readSettings(environment: Environment): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const { data, error } = schema.safeParse(given);
  if (error) {
    const problems = Object.entries(expected)
      .filter(([name]) => error.issues.some((issue) => issue.path[0] === name))
      .map(([name, shape]) => `${name} must be ${shape}.`);
    throw new Fault("invalid_input", problems.join(" "));
  }
  return {
    host: data.COUNTERSIGN_HOST,
    port: data.PORT,
    url: new URL(data.COUNTERSIGN_URL ?? `http://localhost:${data.PORT}`).origin,
    dataFolder: resolve(data.COUNTERSIGN_DATA_DIR),
    databaseUrl: data.DATABASE_URL,
    secret: data.COUNTERSIGN_SECRET,
    allowPrivate: data.COUNTERSIGN_ALLOW_PRIVATE,
    metricsToken: data.COUNTERSIGN_METRICS_TOKEN,
    logLevel: data.COUNTERSIGN_LOG_LEVEL,
  };
}
