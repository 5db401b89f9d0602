import { readdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { defaultDataFolder } from "../data-folder";
import { isProgram, pathFolders } from "../system/find-program";
import { findOrInstall } from "../system/install";
import { runProgram } from "../system/run-program";

export const oldestPostgres = 15;

const condaShelf = join(defaultDataFolder(), "conda");

/** Folders that hold one installation per version: Debian's, Homebrew's, Red Hat's and ours. */
const shelves = [
  { folder: "/usr/lib/postgresql", entry: /^\d+$/ },
  { folder: "/opt/homebrew/opt", entry: /^postgresql/ },
  { folder: "/usr/local/opt", entry: /^postgresql/ },
  { folder: "/home/linuxbrew/.linuxbrew/opt", entry: /^postgresql/ },
  { folder: "/usr", entry: /^pgsql-\d+$/ },
  { folder: condaShelf, entry: /^postgresql/ },
];

/** The folder of the programs that a new cluster will use. */
export function anyPostgres(): Promise<string> {
  return findOrInstall({
    name: `PostgreSQL ${oldestPostgres} or later`,
    find: () => findPostgres((major) => major >= oldestPostgres),
    apt: `postgresql (>= ${oldestPostgres})`,
    brew: ["postgresql@17"],
    conda: { spec: `postgresql>=${oldestPostgres}`, prefix: join(condaShelf, "postgresql") },
  });
}

/** A cluster opens only with the major version that created it. */
export function postgresOfVersion(version: number, needer = "the data folder"): Promise<string> {
  return findOrInstall({
    name: `PostgreSQL ${version}, which ${needer} needs,`,
    find: () => findPostgres((major) => major === version),
    apt: `postgresql-${version}`,
    brew: [`postgresql@${version}`],
    conda: { spec: `postgresql=${version}`, prefix: join(condaShelf, `postgresql-${version}`) },
  });
}

async function findPostgres(suits: (major: number) => boolean): Promise<string | undefined> {
  for (const folder of [...pathFolders(), ...(await shelved())]) {
    if (!isProgram(join(folder, "initdb"))) continue;
    const programs = dirname(await realpath(join(folder, "initdb")));
    const { output } = await runProgram(join(programs, "postgres"), ["--version"]);
    if (suits(Number(/\(PostgreSQL\) (\d+)/.exec(output)?.[1]))) return programs;
  }
  return undefined;
}

async function shelved(): Promise<string[]> {
  const newestFirst = (a: string, b: string): number => b.localeCompare(a, "en", { numeric: true });
  const found = shelves.map(async ({ folder, entry }) => {
    const names = await readdir(folder).catch(() => []);
    return names
      .filter((name) => entry.test(name))
      .sort(newestFirst)
      .map((name) => join(folder, name, "bin"));
  });
  return (await Promise.all(found)).flat();
}
