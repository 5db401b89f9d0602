// Another node that seals a test's database without a pause, until its input ends.
import { packageRoot } from "@/cli/package-root";
import { sealEvents } from "@/lib/history/seal";
import { openRuntime } from "@/lib/platform/open-runtime";

const { DATABASE_URL: databaseUrl = "", SECRET: secret = "" } = process.env;
await openRuntime({ url: "http://localhost", databaseUrl, secret, demo: false, packageRoot });
process.stdin.on("end", () => process.exit()).resume();
await sealEvents();
console.log("ready");
for (;;) await sealEvents();
