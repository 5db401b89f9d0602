import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import { Fault, isFault } from "@/lib/platform/fault";
import { postgresOfVersion } from "../database/find-postgres";
import { ending } from "../lifetime";
import { reasonOf } from "../print";

export interface PostgresClient {
  rows: <Row extends object>(sql: string) => Promise<Row[]>;
  /** Gives one of PostgreSQL's programs its input and yields its output. Throws if it fails. */
  run: (
    program: string,
    args: string[],
    input?: AsyncIterable<Buffer | string>,
  ) => AsyncIterable<Buffer>;
}

/** In the environment, since anyone on the machine can read a command line. */
function environmentFor(url: string, name: string): NodeJS.ProcessEnv {
  const { host, port, user, password, database } = new pg.Client(url);
  const { searchParams } = new URL(url);
  const options = ["sslmode", "sslrootcert", "sslcert", "sslkey", "options"].flatMap((key) =>
    searchParams
      .getAll(key)
      .map((value): [string, string] => [
        `PG${key.toUpperCase()}`,
        value.replace(/^no-verify$/, "require"),
      ]),
  );
  return {
    ...process.env,
    ...Object.fromEntries(options),
    // These would lead the programs to another server than the one that was inspected.
    ...{ PGSERVICE: undefined, PGHOSTADDR: undefined },
    ...{ PGHOST: host, PGPORT: String(port), PGUSER: user, PGDATABASE: database },
    ...{ PGPASSWORD: password || undefined, PGAPPNAME: name },
  };
}

/** Uses the programs of the server's own major version. Its connections all go by `name`. */
export async function postgresClient(
  url: string,
  major: number,
  name: string,
): Promise<PostgresClient> {
  const programs = await postgresOfVersion(major, "a backup of this database");
  const env = environmentFor(url, name);
  return {
    async rows<Row extends object>(sql: string) {
      const client = new pg.Client({ connectionString: url, application_name: name });
      await client.connect();
      return (await client.query<Row>(sql).finally(() => client.end())).rows;
    },
    async *run(program, args, input) {
      const child = spawn(join(programs, program), args, { env, signal: ending });
      let complaints = "";
      child.stderr.setEncoding("utf8").on("data", (text: string) => (complaints += text));
      const closed = once(child, "close").catch(
        (error: unknown) => (complaints += reasonOf(error)),
      );
      const fed = pipeline(input ?? [], child.stdin).catch((error: unknown) => error);
      try {
        yield* child.stdout;
        await closed;
      } finally {
        child.kill();
      }
      const inputFailure = await fed;
      if (isFault(inputFailure)) throw inputFailure;
      // Only the error's own line: those after it can quote a row.
      const reason = /(?:error|ERROR|FATAL): +(.*)/.exec(complaints)?.[1] ?? complaints;
      if (child.exitCode !== 0)
        throw new Fault(
          "unavailable",
          `${program} failed: ${reasonOf(reason || "it was stopped")}.`,
        );
    },
  };
}
