import { join } from "node:path";
import { defaultDataFolder } from "../data-folder";
import { findProgram } from "./find-program";
import { findOrInstall } from "./install";
import { runProgram } from "./run-program";

/** The reverse proxy for the tests. Debian's is only unpacked, as installing it opens port 80. */
export function findOrInstallNginx(): Promise<string> {
  // Beside the data folder, which is closed to the account that runs it.
  const home = `${defaultDataFolder()}-nginx`;
  const [unpacked, prefix] = [join(home, "debian"), join(home, "conda")];
  const shelves = ["/usr/sbin", join(unpacked, "usr", "sbin"), join(prefix, "bin")];
  return findOrInstall({
    name: "nginx",
    async find() {
      for (const path of [findProgram("nginx"), ...shelves.map((one) => join(one, "nginx"))]) {
        if (path && (await runProgram(path, ["-V"])).output.includes("http_ssl")) return path;
      }
      return undefined;
    },
    // Before Debian 12, the program is in the second.
    apt: { unpack: ["nginx", "nginx-light"], into: unpacked },
    brew: ["nginx"],
    conda: { spec: "nginx", prefix },
  });
}
